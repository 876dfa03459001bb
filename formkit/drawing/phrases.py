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
    "open": (
        "Write inside the lines",
        "लकीरों के अंदर लिखें",
        "د کرښو دننه ولیکئ",
        "لکیروں کے اندر لکھیں",
        "داخل خطوط بنویسید",
        "اكتب داخل الخطوط",
    ),
    "letters": (
        "One capital in each box",
        "हर खाने में एक बड़ा अक्षर",
        "په هره خانه کې یو غټ توری",
        "ہر خانے میں ایک بڑا حرف",
        "در هر خانه یک حرف بزرگ",
        "حرف كبير واحد في كل خانة",
    ),
    "lone_mark": (
        "Tick only for yes",
        "हाँ हो तभी निशान",
        "یوازې د هو لپاره",
        "صرف ہاں پر نشان",
        "فقط برای بلی",
        "علامة لنعم فقط",
    ),
    "strike": (
        "Strike one for each",
        "हर एक पर एक गोला काटें",
        "د هر یوه لپاره یوه نښه کړئ",
        "ہر ایک پر ایک دائرہ کاٹیں",
        "برای هر یک، یکی را خط بزنید",
        "اشطب دائرة لكل واحد",
    ),
    "key": ("Key {}", "कोड सूची {}", "د کوډونو لیست {}", "کوڈ فہرست {}", "فهرست کدها {}", "قائمة الرموز {}"),
    "from_key": (
        "Write the code from key {}",
        "कोड सूची {} से कोड लिखें",
        "کوډ له لیست {} څخه ولیکئ",
        "فہرست {} سے کوڈ لکھیں",
        "کد را از فهرست {} بنویسید",
        "اكتب الرمز من القائمة {}",
    ),
    "keep_key": (
        "Keep this key. Do not scan it.",
        "यह सूची अपने पास रखें। इसे स्कैन न करें।",
        "دا لیست وساتئ. مه یې سکن کوئ.",
        "یہ فہرست پاس رکھیں۔ اسے اسکین نہ کریں۔",
        "این فهرست را نگه دارید. آن را اسکن نکنید.",
        "احتفظ بهذه القائمة ولا تمسحها ضوئيًا.",
    ),
    "see_note": (
        "See the note at {}",
        "{} की टिप्पणी देखें",
        "د {} یادونه وګورئ",
        "{} کا نوٹ دیکھیں",
        "یادداشت {} را ببینید",
        "انظر الملاحظة في {}",
    ),
    "page_total": ("Page total", "पन्ने का कुल", "د پاڼې ټول", "صفحے کا کل", "مجموع صفحه", "مجموع الصفحة"),
    "mark": ("Tick the box", "निशान लगाएँ", "نښه یې کړئ", "نشان لگائیں", "نشانی کنید", "ضع علامة"),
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
}
PHRASES = {code: {key: all_of[n] for key, all_of in _WORDINGS.items()} for n, code in enumerate(LANGUAGES)}
PHRASES["prs"] = PHRASES["fa"]


def base_language(code: str) -> str:
    return code.lower().replace("_", "-").partition("-")[0]


def guess_language(text: str) -> str:
    return next((code for code, letters in LETTERS_OF.items() if re.search(letters, text)), "en")


def phrase(key: str, languages: tuple[str, ...], detail: str = "") -> dict[str, str]:
    """`detail` stands in the place of its {}."""
    known = {code: PHRASES[base_language(code)][key] for code in languages if base_language(code) in PHRASES}
    return {code: text.replace("{}", detail) for code, text in (known or {"en": PHRASES["en"][key]}).items()}
