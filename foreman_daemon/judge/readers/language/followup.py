"""Tells a short follow-up from a new job."""

import re

LONGEST = 240

# Words that agree, urge or point back, and bring no subject of their own.
_EMPTY = (
    "y yes yeah yep yup ok okay k sure fine good great right alright correct agreed approved confirmed lgtm please pls "
    "thanks thank you go on ahead for it do that this so continue proceed resume carry keep going trying working at "
    "try retry again once one more time another harder next and then now finish complete up off fix them those these "
    "the a rest remaining job work task sounds looks makes sense let's lets let us with as planned suggested proposed "
    "your plan option first second third last former latter both either b c no nope not yet still is it's its i "
    "can may could what where were left we just all of until done don't stop give way better hmm well to"
)
_AGREES = r"(?:y|yes|yeah|yep|yup|sure|go ahead|go on|continue|proceed|keep going|carry on|try again|retry|no|nope)\b"
_POINTS_BACK = (
    r"\b(?:still (?:fail|brok|red|wrong|not|does)|(?:did|does)(?: not|n't) (?:work|help|fix)|try (?:again|once more)"
    r"|keep (?:going|trying)|(?:fix|finish) (?:it|that|them|those|the rest)\b|are you sure)"
)
_MOVES_ON = (
    r"\b(?:leave (?:that|it|this)|forget|never ?mind|new (?:task|job|question)|unrelated|something else"
    r"|different (?:task|thing)"
    r"|moving on|move on|by the way|btw|now (?:add|write|make|create|update|explain|tell|show|implement))\b"
    r"|\b(?:what|why|how|where|which|who)\b[^?]*\?"
)


def is_follow_up(prompt: str) -> bool:
    """`yes, go on` keeps the job and its facts. A new question or request does not."""
    if len(prompt) > LONGEST:
        return False
    text = prompt.strip().lower().replace("’", "'")
    if set(re.findall(r"[^\W\d]+(?:'\w+)?", text)) <= set(_EMPTY.split()):
        return True
    if re.search(_MOVES_ON, text):
        return False
    return bool(re.match(rf"(?:(?:ok|okay|please)\W+)?{_AGREES}", text) or re.search(_POINTS_BACK, text))
