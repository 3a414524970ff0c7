"""Oversampling by copying, smoothing and interpolating."""

from dataclasses import replace

import numpy as np

from ..core import papers
from ..core.arrays import Array, blocks
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context
from ..learning.neighbours import search_seconds
from ..learning.reference import nearest_rows
from ..learning.rows import Rows
from .amounts import AMOUNTS, GROWTH, GROWTH_STATED, additions, apportion, grown
from .base import Remedy, Values, named, neighbours_option
from .dummies import Dummies, find_dummies
from .synthesis import (
    FROM_PARENTS,
    NEW_VALUES,
    Batch,
    between,
    class_neighbours,
    class_spread,
    evenly,
    extended,
    members_of,
    note_single_row,
)

FAMILY = "Oversampling"
PARTNERS = neighbours_option(5, "A new row lies between a row and one of this many nearest rows of its class.")


def random_over(rows: Rows, values: Values, context: Context) -> Rows:
    batches = []
    for label, total in additions(rows, values, context).items():
        members = members_of(rows, label)
        if len(members) == 1:
            note_single_row(rows, label, context)
        if values["replace"]:
            batches.append(Batch(context.rng.choice(members, total)))
        else:
            batches.append(Batch(np.repeat(members, evenly(members, total, context))))
    return extended(rows, batches, context)


def rose(rows: Rows, values: Values, context: Context) -> Rows:
    batches = []
    columns, dummies = rows.numbers.shape[1], find_dummies(rows)
    for label, total in additions(rows, values, context).items():
        members = members_of(rows, label)
        bandwidth = (4 / ((columns + 2) * len(members))) ** (1 / (columns + 4))  # Silverman's rule.
        noise = values["smoothing"] * bandwidth * class_spread(rows, members, dummies)
        if values["smoothing"] and not noise.any():
            context.note(f"No numeric attribute varies in class {named(rows, label)}, so its rows were duplicated.")
        batches.append(Batch(context.rng.choice(members, total), noise=noise))
    return extended(rows, batches, context, dummies)


def smote(rows: Rows, values: Values, context: Context) -> Rows:
    added = additions(rows, values, context).items()
    batches = [smote_batch(rows, members_of(rows, label), total, values, context) for label, total in added]
    return extended(rows, batches, context)


def smote_batch(rows: Rows, members: Array, total: int, values: Values, context: Context) -> Batch:
    neighbours = class_neighbours(rows, members, values["k"], context)
    shares = evenly(members, total, context)
    batch = between(members, neighbours, shares, context)
    if values.get("nominal") == "vote":
        voters = np.column_stack([members, neighbours])
        batch = replace(batch, codes=np.repeat(_vote(rows, voters), shares, axis=0))
        if dummies := find_dummies(rows):
            batch = replace(batch, donors=np.repeat(_most_typical(rows, voters, dummies), shares))
    return batch


def adasyn(rows: Rows, values: Values, context: Context) -> Rows:
    batches, dummies = [], find_dummies(rows)
    for label, total in additions(rows, values, context).items():
        members = members_of(rows, label)
        hardness = foreign_share(rows, members, values["k"])
        if not hardness.any():
            context.note(f"No row of class {named(rows, label)} borders another class; all rows seeded equally.")
            hardness = np.ones(len(members))
        neighbours = class_neighbours(rows, members, values["k"], context)
        batch = between(members, neighbours, apportion(hardness, total, context.rng), context)
        if values["jitter"]:
            batch = replace(batch, noise=values["jitter"] * class_spread(rows, members, dummies))
        batches.append(batch)
    return extended(rows, batches, context, dummies)


def foreign_share(rows: Rows, index: Array, k: int) -> Array:
    """For the rows at `index`, the share of their `k` nearest rows that belong to another class."""
    foreign = rows.y[nearest_rows(rows, index, k)] != rows.y[index, None]
    share: Array = foreign.sum(axis=1) / max(1, foreign.shape[1])
    return share


def _vote(rows: Rows, voters: Array) -> Array:
    """The commonest label in each row of `voters`, a seed and its neighbours; of equals, the nearest row's."""
    ballots = rows.codes[voters]
    support = np.stack([(ballots == ballots[:, [voter]]).sum(axis=1) for voter in range(ballots.shape[1])], axis=1)
    return np.take_along_axis(ballots, np.where(ballots < 0, 0, support).argmax(axis=1)[:, None], axis=1)[:, 0]


def _most_typical(rows: Rows, voters: Array, dummies: Dummies) -> Array:
    """The voter whose dummy columns agree best with the others'. Of a single set, that is its commonest level."""
    chosen = []
    for block in blocks(len(voters), voters.shape[1] * len(dummies)):
        ballots = dummies.values(rows, voters[block].ravel()).reshape(-1, voters.shape[1], len(dummies))
        agreement = (ballots * (2 * ballots.sum(axis=1, keepdims=True) - voters.shape[1])).sum(axis=2)
        chosen.append(agreement.argmax(axis=1))
    typical: Array = voters[np.arange(len(voters)), np.concatenate(chosen)]
    return typical


def writing_seconds(shape: Shape, values: Values) -> float:
    return grown(shape, values).rows * (4e-8 + 2.5e-9 * shape.attributes)


def seed_rows(shape: Shape) -> int:
    """A guess at the rows of all the classes that get new ones."""
    return shape.minority_rows if shape.classes <= 2 else max(shape.minority_rows, shape.rows // 2)


def smote_seconds(shape: Shape, values: Values) -> float:
    within = search_seconds(seed_rows(shape), seed_rows(shape) / max(1, shape.classes - 1), shape.columns)
    return within + writing_seconds(shape, values)


def border_seconds(shape: Shape, values: Values) -> float:
    return search_seconds(seed_rows(shape), shape.rows, shape.columns) + smote_seconds(shape, values)


RANDOM_OVER = Remedy(
    name="random-over",
    title="Random oversampling",
    family=FAMILY,
    use_when="You want the simplest oversampling, with no invented values.",
    source=papers.BATISTA_2004,
    statement=Statement(
        "added copies of randomly chosen rows",
        (
            *GROWTH_STATED,
            When("draws with replacement", {"replace": True}),
            When("all rows copied in turn", {"replace": False}),
        ),
        encoded="no",
    ),
    method="Adds copies of rows of the smaller classes.",
    options=(
        *GROWTH,
        Option("replace", "bool", True, "With replacement", "Draw each copy at random; if off, all rows take turns."),
    ),
    exclusive=AMOUNTS,
    sample=random_over,
    resized=grown,
    seconds=writing_seconds,
)
SMOTE = Remedy(
    name="smote",
    title="SMOTE",
    family=FAMILY,
    use_when="The small class forms regions that new rows can fill in; the usual first try.",
    source=papers.CHAWLA_2002,
    statement=Statement(
        "added synthetic rows, each on the line from a row to one of its nearest neighbours in the same class "
        "by Euclidean distance",
        (
            *GROWTH_STATED,
            "WEKA's class number {class-number} grown by {percent}%",
            When("only WEKA's class number {class-number} grown", {"percent": None}),
            "k = {k:neighbour}",
            replace(FROM_PARENTS, values={"nominal": "parents"}),
            When(
                "each nominal value the commonest among the row and its neighbours", {"nominal": "vote"}, data="nominal"
            ),
        ),
    ),
    departures=(
        *NEW_VALUES,
        When(
            "For a nominal attribute, the paper takes the neighbours' commonest value instead.",
            {"nominal": "parents"},
            data="nominal",
        ),
    ),
    method="Each new row lies at a random point on the segment from a row to a near neighbour of its class. "
    "All rows seed equally often.",
    options=(
        *GROWTH,
        PARTNERS,
        Option(
            "nominal",
            "choice",
            "parents",
            "Nominal values from",
            "parents takes each label from one of the two parents; vote takes the commonest among the row and its "
            "neighbours, as SMOTE-NC and WEKA do.",
            choices=("parents", "vote"),
        ),
        Option(
            "class-number",
            "int",
            None,
            "WEKA's class number",
            "WEKA's -C: the class by its declared place, from 1; 0 is the very smallest class and -1 the last.",
            minimum=-1,
            in_form=False,
        ),
    ),
    exclusive=AMOUNTS,
    conflict=lambda values: (
        "" if None in (values["class"], values["class-number"]) else "give only one of class and class-number."
    ),
    sample=smote,
    resized=grown,
    seconds=smote_seconds,
    faster="random-under",
)
ADASYN = Remedy(
    name="adasyn",
    title="ADASYN",
    family=FAMILY,
    use_when="The rows that are hard to learn should get the most help, and labels are trustworthy.",
    source=papers.HE_2008,
    statement=Statement(
        "added synthetic rows between neighbours of a class, most where other classes were near",
        (
            *GROWTH_STATED,
            "k = {k:neighbour}",
            FROM_PARENTS,
            When("added noise of {jitter} standard deviations", unless={"jitter": 0}),
        ),
    ),
    departures=NEW_VALUES,
    method="As SMOTE, but a row seeds in proportion to the rows of other classes among its neighbours.",
    options=(
        *GROWTH,
        PARTNERS,
        Option(
            "jitter",
            "float",
            0,
            "Jitter",
            "Noise added to new rows, in standard deviations of their class; 0.05 is a little.",
            minimum=0,
            maximum=10,
        ),
    ),
    exclusive=AMOUNTS,
    sample=adasyn,
    resized=grown,
    seconds=border_seconds,
    faster="smote",
)
ROSE = Remedy(
    name="rose",
    title="Smoothed oversampling (ROSE)",
    family=FAMILY,
    use_when="Exact copies make the classifier overfit, and the attributes are mostly numeric.",
    source=papers.MENARDI_2014,
    statement=Statement(
        "added copies of rows with Gaussian noise on their numeric attributes",
        (*GROWTH_STATED, "a bandwidth of {smoothing} times Silverman's"),
        encoded="no",
    ),
    departures=(
        (
            "The real rows are kept and only the smaller classes get noisy copies, which stay within each "
            "attribute's range; the paper replaces the rows of every class."
        ),
        *NEW_VALUES,
    ),
    method="Adds copies with Gaussian noise on the numeric attributes, kept within each attribute's range.",
    options=(
        *GROWTH,
        Option("smoothing", "float", 1, "Smoothing", "Scales the noise; 0 gives plain copies.", minimum=0, maximum=100),
    ),
    exclusive=AMOUNTS,
    sample=rose,
    resized=grown,
    seconds=lambda shape, values: 4 * writing_seconds(shape, values),
)
