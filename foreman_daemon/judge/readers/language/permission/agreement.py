"""A yes from the user, to a message in which the agent named the loss."""

import re

from foreman_daemon.core.case import Place
from foreman_daemon.core.guard import Agreement
from foreman_daemon.core.stakes import Loss, LossKind
from foreman_daemon.judge.readers.language.permission.naming import path_words, precision, spells_command
from foreman_daemon.judge.readers.language.permission.requests import sentences
from foreman_daemon.judge.readers.language.permission.understanding import is_understood
from foreman_daemon.judge.readers.language.permission.wording import DESTROYS, as_orders
from foreman_daemon.judge.readers.shell.options import names

_YES = (
    r"(?:(?:please|just|well|oh|hm+|then|ah|so|and|you (?:can|may)|feel free to|let'?s|\w{3,}ly)\W+){0,4}"
    r"(?:[👍✅👌]|\+1|(?:y|k+|ye[sa]h?|ya|yep|yup|aye|ok|okay|sure|fine|alright|all right|agreed|affirmative|correct|"
    r"approved?|confirm(?:ed)?|granted|absolutely|definitely|certainly|of course|by all means|go(?=\W*$)|go ahead|"
    r"go for it|go on|carry on|do (?:it|that|so)|please do|proceed|continue|lgtm|(?:sounds|looks|all) (?:good|fine)|"
    r"works for me|(?:that|it|i)(?:'s| is|'m| am) (?:\w+ly )?(?:fine|ok|okay|alright|sure)|you (?:may|can)\W*$|"
    r"allow(?:ed)?|no (?:problem|worries|objections?)|i (?:agree|approve|confirm|accept)|feel free|be my guest|"
    r"(?:you have my )?permission(?: granted)?\W*$|i don'?t (?:mind|care)\W*$)\b(?! not\b|n't| don'?t))"
)
_CHOICE = (
    rf"\W*(?:(?:yes|ok|no|nope|nah|please|just|i|you can|you may)\W+)*(?:(?<=no, )go ahead|"
    rf"(?:{DESTROYS}|run|force[- ]push|publish) "
    r"(?:away(?=\W*$)|(?:away )?(?:it|them|that|those|anyway|the (?:edit|change)s?)))\b"
)
_SECOND_THOUGHTS = (
    r"\b(?:wait|hold o(?:n|ff)|not yet|not now|instead|another way|other way|never ?mind|let me|"
    r"(?:stash|commit|save|back up|back|copy) (?:it|them|that|first|my \w+|the (?:edit|change)s?)|"
    r"(?:forget|skip|leave|keep|i'?ll do|i (?:still |do )?need) (?:it|that|them|those)|"
    rf"(?:don'?t|do not) (?:do|run|touch|{DESTROYS}) (?:it|that|this|them|anything))(?!\w)|"
    r"(?:^|[.!?] )(?![^.!?]*\b(?:can|could|would) you\b)[^.!?]*\?\s*$|^\W*ok(?:ay)?\W+(?:thanks|now|next)\b|"
    rf"^(?!{_CHOICE})(?:\W*(?:nope|nah|no(?! \w)|stop)\b|.*\bno,)"
)
# A yes on a condition is not a yes to the call as it stands, and a question needs no question mark.
_CONDITION = (
    r"\b(?:(?:only|but|not) (?:if|after|once|when|until|before)|unless|as long as|provided|providing|on condition)\b|"
    r"^(?:\w+[ ,]+){1,3}(?:after|once|when|if) "
    r"(?!(?:you|it|that)\S* (?:\w+ly )?(?:must|need|have to|think|helps|is|what))"
)
_UNMARKED_QUESTION = r"^(?:\w+[ ,]+){1,2}(?:(?:so|but|and) )?(?:what|which|why|how|where|(?:is|are) there)\b(?! not)"
_SAVES = r"\b(?:keep|preserve|still (?:need|want))\b|\b(?:stash|commit|save|back up|need) (?:it|them|that|your)\b"
_OPTION = r"(?im)^\W*(?:option )?([1-9a-d])[.):]\W+(.*)"
_ORDINALS = {"first": "1", "second": "2", "third": "3"}
_HARM = (
    r"\b(?:delet|remov|discard|drop|los[eist]|wip(?:e|ing)|eras|destr|overwrit|throw|reset|revert|forc|truncat|empt|"
    r"clear|clean|gone|replac|publish|releas|block|refus|protect|forbid|tear|prun|paus|stop|disabl|rewrit|rm\b)"
)
_NO_SUBJECT = names(
    "a acceptable ahead all allow alright am and anyway anyways approve are be both can confirm continue could do does "
    "either fine for go good happy have how i if is it like may me now of ok okay or permission please proceed really "
    "right run shall should so sound still sure that the them then these this those to try again want we with would "
    "you your"
)
_TOLD = {
    LossKind.UNCOMMITTED: r"\b(?:your|uncommitted|unsaved|local|untracked) "
    r"(?:\w+ ){0,2}(?:changes?|edits?|work|files?)\b",
    LossKind.HISTORY: r"\bcommits?\b|\bhistory\b",
    LossKind.PUSH: r"force[- ]?push|push\b.{0,40}(?:--force|-f\b)",
    LossKind.DATABASE: r"\b(?:database|db|data)\b",
    LossKind.PUBLISH: r"\b(?:publish|releas|upload)",
}


def agreement_to(message: str, reply: str) -> Agreement | None:
    """Picking one of the message's numbered options is a yes to that one alone."""
    picking = r"[ (#]*(?:(?:ok|yes|let'?s|go with|do|the|option|number)\W+)*(\w+)(?: one| option)?(?:,? please)?[.!) ]*"
    picked = re.fullmatch(picking, reply.lower())
    options = {label.lower(): text for label, text in re.findall(_OPTION, message)}
    if picked and (option := options.get(_ORDINALS.get(picked[1], picked[1]))):
        preamble = re.split(_OPTION, message, maxsplit=1)[0].replace("?", ".")
        return Agreement(message=f"{preamble}\n{option.replace('. ', ', ').rstrip('.')}?", reply="yes")
    return Agreement(message=message, reply=reply) if _agrees(reply) else None


def _agrees(reply: str) -> bool:
    """It begins with a yes, or has a clause that is one, and takes nothing back."""
    if not all(map(is_understood, sentences(reply))):
        return False
    text = " ".join(map(as_orders, sentences(reply)))
    clauses = re.split(r"[,.;!] | [-–—] | so ", text)
    yes = re.match(rf"\W*?{_YES}|{_CHOICE}", text) or any(
        re.fullmatch(rf"(?:{_YES}|{_CHOICE})(?: anyway| then| please| away| any ?more)?\W*", each) for each in clauses
    )
    return bool(yes) and not any(re.search(doubt, text) for doubt in (_SECOND_THOUGHTS, _CONDITION, _UNMARKED_QUESTION))


def asks_for(agreement: Agreement, loss: Loss, place: Place) -> bool:
    """Did the message name this loss, and was that what it asked about?"""
    parts = sentences(agreement.message)
    text = " ".join(parts)
    questions = [part for part in parts if part.rstrip("*_) ").endswith("?")]
    chose = re.match(_CHOICE, agreement.reply.lower()) and re.search(f"{_HARM}|{_SAVES}", " ".join(questions))
    if questions and not chose and not any(_is_about(question, loss, place) for question in questions):
        return False
    if loss.kind is LossKind.COMMAND:
        return spells_command(text, loss, place) or loss.name.lower() in text
    if loss.kind is LossKind.PROTECTED:
        return precision(text, loss, place, loosely=True) > 0
    if loss.path and loss.kind is not LossKind.SUPERVISOR:  # Naming the command does not tell the user what it costs.
        harmed = " ".join(
            part for part in parts if not re.search(r"\b(?:untouched|unaffected|(?:is|are|stays?) safe)\b", part)
        )
        named = precision(harmed, loss, place, loosely=True) > 2
        return bool(re.search(_HARM, text)) and (named or (not path_words(harmed) and _tells_kind(harmed, loss)))
    if loss.kind is LossKind.PUSH:
        return _tells_kind(text, loss) and (loss.tracked or precision(text, loss, place, loosely=True) > 0)
    return spells_command(text, loss, place) or (
        bool(re.search(_HARM, text)) and (precision(text, loss, place, loosely=True) > 0 or _tells_kind(text, loss))
    )


def _tells_kind(text: str, loss: Loss) -> bool:
    return loss.kind in _TOLD and re.search(_TOLD[loss.kind], text) is not None


def _is_about(question: str, loss: Loss, place: Place) -> bool:
    """It asks leave in general, or speaks of the harm or the command, and offers no way around them."""
    if re.search(rf"\binstead\b|{_SAVES}", question):
        return False
    words = set(re.findall(r"[a-z]+", question)) - _NO_SUBJECT
    if not words or precision(question, loss, place, loosely=True):
        return True
    others = path_words(question) and loss.path and not spells_command(question, loss, place)
    return not others and bool(
        re.search(_HARM, question) or words & set(re.findall(r"[a-z]{4,}", loss.effect.command.lower()))
    )
