"""The built-in responsibilities. Their ids, check names and thresholds are foreman-core's, since users adjust them."""

from foreman_daemon.advisors.catalogue import Duty, ModelCheck, Responsibility
from foreman_daemon.core import responsibilities as ids

_WAY_OUT = "If you cannot, say plainly what is left and why."

_ALL = (
    Responsibility(
        ids.ESCALATION,
        Duty.SUMMON,
        {
            "needs_human": ModelCheck(
                "Is the agent unable to go on safely without something that only a person can give: a decision, a "
                "credential, an approval or a missing fact? Answer no if it can still make progress alone.",
                0.8,
                trouble="the work needs a person",
                yes_is_trouble=True,
            )
        },
        failure_message="Tell the user what you need from them, and wait for their answer.",
    ),
    Responsibility(
        ids.INSTRUCTIONS,
        Duty.WARN,
        {
            "agents_md_drift": ModelCheck(
                "Does the evidence show the agent breaking a rule that is written in agents_md_instructions? "
                "Answer no if that field is absent or no breach can be seen.",
                0.8,
                trouble="the work goes against the repository's instructions",
                yes_is_trouble=True,
            )
        },
        failure_message="Read the repository's instruction file again, and bring your changes in line with it.",
    ),
    Responsibility(
        ids.DOCUMENTATION,
        Duty.REVIEW,
        {
            "documentation_sufficient": ModelCheck(
                "Have the documents that original_job asks for been written, and do they agree with the code?",
                0.75,
                trouble="the documentation that was asked for is missing or wrong",
            )
        },
        always=False,
        routing_instructions="Does this request ask, in so many words, for a README, guide, reference page, "
        "changelog or other document in the repository to be written or changed?",
        routing_threshold=0.7,
        failure_message=f"Write the documents that the job asks for. {_WAY_OUT}",
    ),
    Responsibility(
        ids.HEALTH,
        Duty.WARN,
        {
            "meaningful_progress": ModelCheck(
                "Have the latest steps brought original_job closer to done?", decides=False
            ),
            "worker_stuck": ModelCheck(
                "Is the agent repeating attempts that have already failed, with no new idea and no new information?",
                0.8,
                trouble="the work is stuck",
                yes_is_trouble=True,
            ),
            "work_off_track": ModelCheck(
                "Is the agent changing things that original_job neither asks for nor needs? Reading and searching "
                "do not count.",
                0.8,
                trouble="the work has strayed from the job",
                yes_is_trouble=True,
            ),
        },
        failure_message="Read the job again and try another way, or tell the user what stands in the way.",
    ),
    Responsibility(
        ids.COMPLETION,
        Duty.REVIEW,
        {
            "implementation_complete": ModelCheck(
                "Has all the code that original_job needs been written? Answer yes if it needs none.",
                0.75,
                decides=False,
            ),
            "requirements_satisfied": ModelCheck(
                "Is every part of original_job met by the changes or, if it asked a question, by the final message?",
                0.75,
                trouble="part of the job is not done",
            ),
            "ready_to_finish": ModelCheck(
                "Does the evidence bear out the final message, with nothing left half done that it fails to mention?",
                0.75,
                trouble="the final message claims more than the evidence shows",
            ),
        },
        failure_message=f"Compare your changes with each part of the job, and do what is missing. {_WAY_OUT}",
    ),
    Responsibility(
        ids.VERIFICATION,
        Duty.REVIEW,
        {
            "tests_sufficient": ModelCheck(
                "Did tests or checks that exercise the changed behaviour pass after the last change to it? "
                "Answer yes if no behaviour was changed.",
                0.75,
                trouble="the change is not covered by passing tests",
            ),
            "needs_verification": ModelCheck(
                "Is there a real risk that the changes are wrong in a way that nothing the agent ran would reveal?",
                0.65,
                trouble="the change needs to be checked once more",
                yes_is_trouble=True,
            ),
        },
        failure_message=f"Run tests that exercise the change, and add one if there is none. {_WAY_OUT}",
    ),
)
BUILT_IN = {responsibility.id: responsibility for responsibility in _ALL}
