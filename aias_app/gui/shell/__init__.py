"""The main window around the steps: menus, saving, help and start-up."""
