"""Signing in and out, where the server is set up for it."""

import streamlit as st

from pages import gate
from pages.widgets.text import plain
from risros import access, sharing


def person() -> access.Person:
    """Whose session this thread is running. Outside any session, that is nobody."""
    sign_in = sharing.sign_in()
    if sign_in is None:
        return None
    return (st.user.get("is_logged_in") and sign_in.admitted(dict(st.user))) or access.NOBODY


def has_entered() -> bool:
    if who := person():
        gate.remember(st.context.cookies, who)
    return who != access.NOBODY


def door() -> None:
    st.title("Risros")
    if not st.user.get("is_logged_in"):
        st.write("See what reviews praise and criticise. This server is for its members.")
        st.button("Sign in", type="primary", icon=":material/login:", on_click=st.login)
        return
    st.error(
        f"{plain(st.user.get('email') or 'This account')} is not on this server's list, or is not "
        "verified with your provider. Ask whoever runs the server, or use another account."
    )
    leave()


def leave() -> None:
    st.button("Sign out", icon=":material/logout:", type="tertiary", on_click=st.logout)
