SIGNS = str.maketrans({"*": "", "$": " ", "…": " xx ", "#": "2", "@": "`x`"})


def example_of(entry):
    """The example's text, and where the entry stands in it."""
    before, phrase, after = (part.translate(SIGNS) for part in (entry.before, entry.phrase, entry.after))
    return before + phrase + after, len(before), len(before + phrase)
