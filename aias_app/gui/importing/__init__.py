"""Files into the window and out of it: the import with its preview, and the export."""
