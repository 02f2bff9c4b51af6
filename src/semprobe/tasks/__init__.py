"""What the commands do. Each joins the other parts of the package."""
