"""From targets to what customers praise, what they criticise, and what changed."""
