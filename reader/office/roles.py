"""Who may use which route over the network. The server does not start while a route is missing here."""

VISITOR, SENDER, CLERK, SUPERVISOR = "visitor", "sender", "clerk", "supervisor"
"""A visitor is anyone who is not signed in."""

ROLES = (SENDER, CLERK, SUPERVISOR)

ANYONE = frozenset({VISITOR, *ROLES})
SENDERS = frozenset({SENDER, SUPERVISOR})
CLERKS = frozenset({CLERK, SUPERVISOR})
SUPERVISORS = frozenset({SUPERVISOR})

ROUTES: dict[str, frozenset[str]] = {
    # The program's own files and words, which hold nothing of the results.
    **dict.fromkeys(["index", "static", "shared", "font", "office", "words", "join-page", "sign-in"], ANYONE),
    **dict.fromkeys(["send-page", "sent", "upload"], SENDERS),
    # A clerk's requests are narrowed further, to the values that await them: see `Request.own_queue_only`.
    **dict.fromkeys(["start", "status", "leave", "next", "answer", "complete", "shape", "undo"], CLERKS),
    **dict.fromkeys(
        [
            "candidates", "cells", "choose-double", "correct", "dismiss", "double-entry", "fix",
            "grid-groups", "grid-helps", "join", "names", "overview", "pages", "pair", "picture", "reopen",
            "rescue", "search", "shape-everywhere", "sheet", "split", "trust", "value", "void",
        ],
        SUPERVISORS,
    ),
}  # fmt: skip
