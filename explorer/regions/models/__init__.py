"""What flows are expected without a hierarchy, and how misfit is measured."""
