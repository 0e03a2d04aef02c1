"""Names the settings of decision models that are wrong or have no effect."""

from collections.abc import Iterator, Mapping

from foreman_daemon.advisors.endpoint import first_set
from foreman_daemon.advisors.model import OWN_SWITCHES, PROVIDER_VARIABLE, model_for, provider_of, unknown_provider
from foreman_daemon.advisors.providers import CHAT
from foreman_daemon.core.responsibilities import BUILT_IN_CHECKS, DOCUMENTATION
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.text import listing


def problems(settings: Settings, variables: Mapping[str, str]) -> list[str]:
    """Settings of decision models that cannot be honoured: one line each, with its fix."""
    model = model_for(variables)
    found = [*model.problems, *_passed_over(variables)] if model else _without_model(settings, variables)
    return [*found, *_without_effect(settings)]


def _passed_over(variables: Mapping[str, str]) -> Iterator[str]:
    """Its user may believe that a local model is asked, while the evidence goes to the default provider."""
    name, address = first_set(variables, *CHAT.switches)
    if address and not first_set(variables, PROVIDER_VARIABLE)[1]:
        yield f"{name} is not used, since {PROVIDER_VARIABLE} is not set. Set it to the provider that you mean."


def _without_model(settings: Settings, variables: Mapping[str, str]) -> Iterator[str]:
    provider = provider_of(variables)
    if provider is None:
        yield f"{unknown_provider(variables)}."
        return
    key = provider.switches[0]
    other, stray = first_set(variables, *OWN_SWITCHES, *(() if provider is CHAT else CHAT.key_variables))
    own = [name for name, table in settings.hooks.responsibilities.items() if table.kind and table.enabled]
    if stray:
        yield f"{other} is not used, since the provider is {provider.name}. Change {PROVIDER_VARIABLE}, or set {key}."
    elif own:
        yield f"{key} is not set, so the embedded judge works alone and nothing checks {listing(own)}."
    elif first_set(variables, PROVIDER_VARIABLE)[1]:
        yield f"{PROVIDER_VARIABLE} is {provider.name} but {key} is not set, so the embedded judge works alone."


def _without_effect(settings: Settings) -> Iterator[str]:
    for name, table in settings.hooks.responsibilities.items():
        key = f'hooks.responsibilities."{name}"'
        if not table.enabled:
            continue
        if table.routing_instructions and table.always is None and name != DOCUMENTATION:
            yield f"{key}.routing_instructions has no effect, and it is always active. Add always = false."
        if name in BUILT_IN_CHECKS:
            if table.failure_action:
                yield f"{key}.failure_action has no effect on a built-in. Remove it."
            for check in [check for check in table.checks if check not in BUILT_IN_CHECKS[name]]:
                yield f"{key}.checks.{check} is asked but decides nothing. Move it to a declarative responsibility."
