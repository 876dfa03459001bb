"""The few sentences that formkit itself prints, and which language a form is in."""

import re

RIGHT_TO_LEFT = frozenset({"ar", "fa", "prs", "ps", "ur", "he", "sd", "ckb", "bal", "dv", "ks", "ug", "yi"})

# The first pattern that the labels match decides; each of the later alphabets is part of an earlier.
LETTERS_OF = {
    "hi": "[\u0900-\u097f]",
    "ps": "[ټډړښږځڅڼېۍګ]",
    "ur": "[ٹڈڑںےہھ]",
    "fa": "[پچژگکی]",
    "ar": "[\u0620-\u064a]",
}

LANGUAGES = ("en", "hi", "ps", "ur", "fa", "ar")
_WORDINGS = {
    "digits": (
        "One digit in each box",
        "हर खाने में एक अंक लिखें",
        "په هره خانه کې یو عدد ولیکئ",
        "ہر خانے میں ایک ہندسہ لکھیں",
        "در هر خانه یک رقم بنویسید",
        "رقم واحد في كل خانة",
    ),
    "mark": ("Tick or cross", "निशान लगाएँ", "نښه یې کړئ", "نشان لگائیں", "نشانی کنید", "ضع علامة"),
    "correct": (
        "Wrong box? Black it out",
        "गलती हो तो खाना पूरा भर दें",
        "غلطه خانه توره کړئ",
        "غلطی ہو تو خانہ پورا بھر دیں",
        "اشتباه شد؟ خانه را سیاه کنید",
        "عند الخطأ ظلّل الخانة كاملة",
    ),
    "bubble": (
        "Fill the circle",
        "गोला भरें",
        "دایره ډکه کړئ",
        "دائرہ بھریں",
        "دایره را پر کنید",
        "ظلّل الدائرة",
    ),
    "day": ("Day", "दिन", "ورځ", "دن", "روز", "اليوم"),
    "month": ("Month", "माह", "میاشت", "مہینہ", "ماه", "الشهر"),
    "year": ("Year", "साल", "کال", "سال", "سال", "السنة"),
    "hour": ("Hour (0–23)", "घंटा", "ساعت", "گھنٹہ", "ساعت", "الساعة"),
    "hour_of_12": ("Hour", "घंटा", "ساعت", "گھنٹہ", "ساعت", "الساعة"),
    "am": ("am", "पूर्वाह्न", "غ.م.", "قبل دوپہر", "قبل از ظهر", "صباحًا"),
    "pm": ("pm", "अपराह्न", "غ.و.", "بعد دوپہر", "بعد از ظهر", "مساءً"),
    "minus": ("Minus", "माइनस", "منفي", "منفی", "منفی", "سالب"),
    "minute": ("Minute", "मिनट", "دقیقه", "منٹ", "دقیقه", "الدقيقة"),
    "other": ("Other", "अन्य", "بل", "دیگر", "دیگر", "أخرى"),
    "total": ("Total", "कुल", "ټول", "کل", "مجموع", "المجموع"),
    "yes": ("Yes", "हाँ", "هو", "ہاں", "بلی", "نعم"),
    "no": ("No", "नहीं", "نه", "نہیں", "نخیر", "لا"),
    "only_if": ("Only if", "केवल तब जब", "یوازې که", "صرف اگر", "فقط اگر", "فقط إذا"),
    "if_it_applies": (
        "Only if it applies",
        "केवल लागू होने पर",
        "یوازې که اړوند وي",
        "صرف اگر لاگو ہو",
        "فقط در صورت لزوم",
        "فقط عند الانطباق",
    ),
}
PHRASES = {code: {key: all_of[n] for key, all_of in _WORDINGS.items()} for n, code in enumerate(LANGUAGES)}
PHRASES["prs"] = PHRASES["fa"]


def base_language(code: str) -> str:
    return code.lower().replace("_", "-").partition("-")[0]


def guess_language(text: str) -> str:
    return next((code for code, letters in LETTERS_OF.items() if re.search(letters, text)), "en")


def phrase(key: str, languages: tuple[str, ...]) -> dict[str, str]:
    known = {code: PHRASES[base_language(code)][key] for code in languages if base_language(code) in PHRASES}
    return known or {"en": PHRASES["en"][key]}
