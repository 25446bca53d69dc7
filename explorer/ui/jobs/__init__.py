"""Work in the background: what can be asked for, and the threads that all visitors share."""
