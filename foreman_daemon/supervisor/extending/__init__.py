"""Extensions. Each runs in a process of its own, so that one which crashes or hangs takes nothing else down."""
