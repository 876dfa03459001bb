"""The figures of an evaluation, as plain data."""

from dataclasses import dataclass

from sklearn import metrics

from formkit.files import Json
from reader.arrays import Array
from reader.evaluation.read_sets import NUMBER_LENGTH, Judged
from reader.store.settings import REVIEW_BELOW

THRESHOLDS = sorted({0.6, 0.7, 0.8, 0.9, 0.95, 0.99, REVIEW_BELOW.default})
FORMS = 10_000
DIGITS = list(range(10))


@dataclass(frozen=True)
class Wages:
    """What typing every digit of a form takes. The defaults give the Bihar paper's Table 2, in rupees."""

    cost_per_form: float = 75
    forms_per_day: float = 75


def _share(chosen: Array) -> float | None:
    return round(float(chosen.mean()), 5) if len(chosen) else None


def _numbers_right(wrong: Array) -> float | None:
    whole = wrong[: len(wrong) - len(wrong) % NUMBER_LENGTH]
    return _share(whole.reshape(-1, NUMBER_LENGTH).sum(axis=1) == 0)


def _review(judged: Judged, threshold: float, wages: Wages) -> Json:
    reviewed = judged.confidence < threshold
    left = judged.wrong & ~reviewed
    return {
        "threshold": threshold,
        "reviewed": _share(reviewed),
        "accuracy_of_reviewed": _share(~judged.wrong[reviewed]),
        "accuracy_of_rest": _share(~judged.wrong[~reviewed]),
        "accuracy_after_review": _share(~left),
        "numbers_right_after_review": _numbers_right(left),
        "cost_per_10000_forms": round(reviewed.mean() * FORMS * wages.cost_per_form),
        "days_per_10000_forms": round(reviewed.mean() * FORMS / wages.forms_per_day, 1),
    }


def figures_of(judged: Judged, wages: Wages) -> Json:
    scores = metrics.precision_recall_fscore_support(
        judged.truth, judged.read, labels=DIGITS, zero_division=0
    )
    per_class = [
        {"digit": digit, "precision": round(p, 5), "recall": round(r, 5), "f1": round(f, 5), "count": int(n)}
        for digit, p, r, f, n in zip(DIGITS, *(column.tolist() for column in scores), strict=True)
    ]
    return {
        "digits": len(judged.truth),
        "accuracy": _share(~judged.wrong),
        "macro_f1": round(float(scores[2][scores[3] > 0].mean()), 5),
        "numbers_right": _numbers_right(judged.wrong),
        "per_class": per_class,
        "confusion": metrics.confusion_matrix(judged.truth, judged.read, labels=DIGITS).tolist(),
        "review": [_review(judged, threshold, wages) for threshold in THRESHOLDS],
    }
