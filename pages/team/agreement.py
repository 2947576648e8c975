"""Agreement: how far annotators agree, and deciding where they do not."""

import streamlit as st

from pages import navigation
from pages.widgets import empty, queue
from pages.widgets.text import errors_shown
from risros import agreement, projects


def show() -> None:
    st.title("Agreement")
    project = empty.loaded_project("compare annotators")
    pairs = agreement.pairs(project)
    if not pairs:
        with st.container(border=True):
            st.subheader("No sentence has two annotators yet")
            st.write(
                "Choose an overlap in Settings, and have each person put their name under "
                "“Annotating as”. They then get some of the same sentences, without seeing each "
                "other's answers."
            )
            navigation.link("settings", "Choose an overlap")
        return
    st.caption("Pick one side or label afresh, then accept. Until then, a sentence does not train.")
    _adjudicate(project.name)
    st.subheader("How far annotators agree")
    score = st.column_config.NumberColumn(format="%.2f")
    rows = [
        {
            "Annotators": " and ".join(name or "imported" for name in pair.authors),
            "Sentences": pair.sentences,
            "Strict F1": pair.strict,
            "Relaxed F1": pair.relaxed,
            "Cohen's kappa": pair.kappa,
        }
        for pair in pairs
    ]
    st.dataframe(rows, column_config=dict.fromkeys(list(rows[0])[2:], score))
    st.caption(
        "On sentences that both reviewed without seeing the other's labels. Strict F1 needs the "
        "same edges and polarity, relaxed F1 any overlap. Kappa compares the polarity of each word."
    )


@st.fragment(run_every=2)
def _adjudicate(project_name: str) -> None:
    with errors_shown():
        queue.show(projects.named(project_name), "disputed", "Every disagreement has been decided.")
