"""What several pages share: controls, forms, jobs and the timeline."""
