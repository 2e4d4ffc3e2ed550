"""Which of an implementation's code runs, as counted by a second process that gives no verdict."""
