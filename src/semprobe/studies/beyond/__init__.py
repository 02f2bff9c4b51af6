"""What neither paper does: each analysis follows its plan in plans/."""
