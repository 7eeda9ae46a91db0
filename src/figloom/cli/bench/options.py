"""The options of `figloom bench run`, each also under the name that upstream gives it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from figloom.agents.draft_settings import Mode, Retrieval
from figloom.agents.refine_settings import Critic, History, Refiner
from figloom.core.brief import MediumName

ItemIds = Annotated[
    tuple[str, ...],
    Parameter(name="--item", show_default=False, help="Only this item. Repeat for more."),
]


@Parameter(name="*", group="Dataset")
@dataclass(frozen=True, kw_only=True)
class DatasetOptions:
    task: Annotated[Literal["diagram", "plot"], Parameter(alias="--task_name")] = "diagram"
    """Which half of PaperBananaBench."""
    split: Annotated[str, Parameter(alias="--split_name")] = "test"
    """The item file, without .json."""
    items: ItemIds = ()
    limit: int | None = None
    """Only the first so many items."""


@Parameter(name="*", group="Experiment")
@dataclass(frozen=True, kw_only=True)
class Experiment:
    """What is None is left to the preset, and then to the default."""

    preset: str | None = None
    """The settings of a published row, such as `interact`."""
    medium: MediumName | None = None
    """Vector, unless the items, the initial drafts or the refiner call for another."""
    mode: Annotated[Mode | None, Parameter(alias="--exp_mode")] = None
    """Which agents draft. The default is dev_full."""
    retrieval: Annotated[Retrieval | None, Parameter(alias="--retrieval_setting")] = None
    """How examples are chosen. The default is auto."""
    draft_rounds: Annotated[int | None, Parameter(alias="--max_critic_rounds")] = None
    """The most rounds of the drafting critic. The default is 3."""
    metaphor: Annotated[bool, Parameter(alias="--planner-metaphor")] = False
    """Have the planner pick an organising metaphor."""
    initial: Annotated[Path | None, Parameter(alias="--load_initial_result")] = None
    """Take the drafts from a run, upstream's results, or a folder of images named by item."""
    refiner: Refiner | Literal["pb_interact", "pb_directrefine"] | None = None
    """The default is guarded."""
    rounds: Annotated[int | None, Parameter(alias="--refiner_internal_critic_rounds")] = None
    """The most rounds in a turn."""
    critic: Critic | None = None
    """The critic of the interact refiner."""
    history: History | None = None
    """What the interact refiner is told of earlier turns."""
    feedback_turns: Annotated[int | None, Parameter(alias="--feedback_turns")] = None
    """The default is 5 if the items have requirements. With 0, only draft and judge."""
    k: Annotated[int | None, Parameter(name=["-k", "--n_surfaced_req_per_turn"])] = None
    """The requirements raised in each turn. The default is 1."""
    user: Literal["requirements", "picky"] = "requirements"
    """A picky user sees only the picture, and asks for small spatial changes for 15 turns."""
    quality: Literal["every", "ends", "none"] = "every"
    """Compare with the human figure at every turn, only the draft and the last, or never."""
    blind: bool = False
    """Compare unlabelled and in both orders, and also the final figure with its draft."""
    model: Annotated[str | None, Parameter(alias="--main_model_name")] = None
    """The player's text model, as PROVIDER or PROVIDER:ID."""
    image_model: Annotated[str | None, Parameter(alias="--image_gen_model_name")] = None
    """The player's image model."""
    fallback_model: str | None = None
    """Takes over when the player's text model refuses."""
    judge_model: str | None = None
    """The default is the player's model."""
    user_model: Annotated[str | None, Parameter(alias="--user_model_name")] = None
    """The simulated user. The default is the judge's model."""


@Parameter(name="*", group="Execution")
@dataclass(frozen=True, kw_only=True)
class Execution:
    """These may change when a run is resumed."""

    base_url: str | None = None
    """The player's server."""
    judge_base_url: str | None = None
    """The judge's server. The default is the player's, if the provider is the same."""
    user_base_url: str | None = None
    """The simulated user's server. The default is the judge's, if the provider is the same."""
    timeout: float | None = None
    """Seconds that one call may take."""
    concurrency: Annotated[int, Parameter(alias="--concurrent_num")] = 16
    """Episodes at once."""
    calls_per_minute: float | None = None
    """The rate limit of the whole run."""
    max_calls: int | None = None
    """Pause once the run has made this many calls."""
    max_cost: float | None = None
    """Pause once the run has spent this many US dollars."""
    scheduler: str | None = None
    """Play the episodes on the Dask cluster at this address."""
