"""The one error that interfaces show to users as it is."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and the cure."""
