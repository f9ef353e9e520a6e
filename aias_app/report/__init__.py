"""Charts, described once for the window and for print, and the report made of them."""
