"""The maker of a phone or tablet: by its name, or else by how the maker numbers its models."""

import re

from hadoop.user_agents.rules import Rules

# For the start of a word in lower case. A brand comes before its parent, whose name it may bear.
_NAMES = Rules(
    {
        "Honor": "honor|huawei[ _-]?honor",
        "Huawei": "huawei|hw-",
        "Black Shark": "blackshark|shark ",
        "Xiaomi": r"xiaomi|redmi|poco|mi[ _-](?:\d|a\d|cc|max|mix|note|one|pad|play)|mix\b|hm[ _]",
        "realme": "realme",
        "OnePlus": "one ?plus",
        "OPPO": "oppo",
        "vivo": "vivo|iqoo|bbk",
        "Meizu": "meizu|mz-",
        "nubia": "nubia|redmagic",
        "ZTE": r"zte|blade [alsv]\d|axon",
        "Motorola": r"moto|droid\b",
        "Lenovo": "lenovo|zuk|ideatab",
        "Smartisan": "smartisan",
        "Coolpad": "coolpad",
        "Gionee": "gionee",
        "Hisense": "hisense|hs-",
        "LeEco": "letv|leeco|le x",
        "Alcatel": "alcatel|one ?touch",
        "Samsung": "samsung|galaxy",
        "Google": "pixel|nexus",
        "Sony": "sony|xperia",
        "LG": r"lg\b|lg[elm]",
        "ASUS": "asus|zenfone",
        "Nokia": "nokia|lumia",
        "Amazon": r"kindle|kf[a-z]{2,5}\b",
        **{
            name: name.lower()
            for name in (
                *("TCL", "Tecno", "Infinix", "itel", "Meitu", "Haier", "Konka", "Doogee"),
                *("Blackview", "Oukitel", "Ulefone", "UMIDIGI", "Cubot", "Elephone", "Leagoo"),
                *("Teclast", "Chuwi", "Alldocube", "HTC", "Acer", "Sharp", "Wiko", "Micromax"),
                *("BlackBerry", "Fairphone"),
            )
        },
    }
)
# The three letters that begin the code of a model sold as Honor.
_HONOR_SERIES = (
    "ALI|ALT|ANY|AUM|BKK|BKL|BLN|BMH|BND|BRP|BVL|CHE|CHM|CLK|CMA|COL|COR|CRT|DLI|DUA|DUK|EBG|ELI|"
    "ELP|ELZ|FNE|FRD|GIA|HJC|HLK|HRY|JAT|JDY|JLH|JMM|JSN|KIW|KNT|KOZ|KSA|LGE|LLD|LLY|LRA|MAA|MAG|"
    "MOA|NEM|NTH|NTN|OXF|PCT|PGT|PLK|PTP|RBN|REA|REP|RKY|RMO|RNA|RVL|SDY|STF|TEL|TFY|VER|VNE|WDY|WOD"
)
_CODES = Rules(
    {
        "Honor": rf"(?:{_HONOR_SERIES})-[A-Z]{{1,2}}\d",
        "Samsung": r"(?:SM|GT|SCH|SGH|SPH|SHV|SHW)-[A-Z]\d|SC-\d\d[A-Z]|SC[GV]\d\d",
        "Lenovo": r"TB-?[A-Z]?\d{3}|YT\d?-[A-Z]?\d{3}|L[37]\d{4}$",
        "Black Shark": r"(?:SKR|SKW|DLT|KLE|MBU|PRS|KSR|KTUS)-[AH]0$",
        "Huawei": r"[A-Z]{2,4}\d?-(?:[ACDTU][LN]\d\d|[LN]X\d|[LNW]\d\d)|H\d0-[A-Z]\d\d",
        "realme": r"RM[XP]\d{4}",
        # OnePlus has shared OPPO's codes since 2021, so its models are listed.
        "OnePlus": (
            r"(?:AC|BE|DE|DN|EB|GM|GN|HD|IN|IV|KB|LE|MT|NE)[12]\d{3}$|A000[13]$|ONE [AE]\d{4}|"
            r"CPH2(?:399|4(?:09|1[13579]|23|4[79]|51|6[579]|87|9[13])|5(?:1[35]|51|69|73|8[135])|"
            r"6(?:09|1[139]|21|4[579]|5[35]|6[13]))|"
            r"(?:PGKM|PGZ1|PGP1|PHB1|PHK1|PHP1|PJA1|PJD1|PJE1|PJF1|PJX1|PJZ1|PKG1|PKR1)10"
        ),
        "OPPO": (
            r"CPH\d{4}|P[A-Z]{2}[MT]\d0$|P[A-Z]{2}1[123]0$|OPD\d{4}|OPG\d\d|A\d{3}OP$|"
            r"[RX]\d{3,4}[a-zT]?$|(?:A3[137]|A5[139]|F1|R[79])(?:[cfkmstw]{1,3}|[Pp]lus[fm]?)$"
        ),
        "vivo": r"V[12]\d{3}[A-Z]{0,2}$|I2\d{3}$|i?PA2\d{3}$",
        "Xiaomi": r"M[12]\d{3}[A-Z]\d|2\d{3}[0-9A-Z]{3,6}[CGILY]$|201[345]\d{3}$|XIG\d\d",
        "nubia": r"NX\d{3}[A-Z]",
        "Meizu": (
            r"[Mm]\d[a-zA-Z]?(?: [Nn]ote)?$|MX\d|PRO [567]|1[5-8](?:th|s|T| ?X| Plus)|M\d{3}[CHQ]$"
        ),
        "Motorola": r"XT\d{3,4}|M[BZ]\d{3}$",
        "Smartisan": r"(?:OD|OS|OC|OE)10\d$|DT(?:1901|1902|2002)|SM[789][01][159]$|YQ60\d",
        "Gionee": r"GN\d{3,4}",
        "Hisense": r"H[LN][TR]E?\d{3}",
        "LeEco": r"LEX\d{3}",
        "Meitu": r"MP1\d{3}",
        "ZTE": r"Z\d{3,4}[A-Z]{0,2}$",
        "LG": r"LM-[A-Z]\d",
        "Sony": r"XQ-[A-Z]{2}\d|SO-\d\d|SO[GV]\d\d|SGP\d|[C-J]\d{4}$",
        "Nokia": r"TA-\d{4}",
    }
)
_ANDROID_LIKE = ("Android", "HarmonyOS")
_OTHER_MOBILE = ("Windows Phone", "KaiOS", "BlackBerry", "Symbian", "")
# Their visitors have a brand, known or not.
MOBILE_SYSTEMS = frozenset({"iOS", *_ANDROID_LIKE, *_OTHER_MOBILE} - {""})
# The makers' browsers also run on other makers' phones. QQ's `Pixel/1080` is a screen width.
_NOT_A_MODEL = re.compile(
    r"\b(?:(?:XiaoMi/)?[A-Za-z]+[Bb]rowser|com\.|[Cc]hannel/|Pixel/\d)[^ ;)]*"
)
_PARTS = re.compile(r"[;(),/]|__| Build\b| MIUI\b")
_WORD_START = re.compile(r"(?<![a-z0-9])[a-z]")
_TELEVISION = re.compile(r"(?<!LE)TV\b|MiBOX|MIBOX|BRAVIA|AFT[A-Z]")


def brand_of(text: str, system: str) -> str:
    if system == "iOS":
        return "Apple"
    if system not in (*_ANDROID_LIKE, *_OTHER_MOBILE) or _TELEVISION.search(text):
        return ""
    text = _NOT_A_MODEL.sub("", text)
    parts = [part.strip() for part in _PARTS.split(text)]
    coded = _CODES.starting_any(parts) if system in _ANDROID_LIKE else ""
    lower = text.lower()
    named = _NAMES.starting_any(lower[word.start() :] for word in _WORD_START.finditer(lower))
    # Honor's phones said HUAWEI while it belonged to Huawei.
    if (named, coded) == ("Huawei", "Honor"):
        return coded
    return named or coded or ("Huawei" if system == "HarmonyOS" else "")


def has_brand(system: str, brand: str) -> bool:
    """Whether a device counts among brands: a phone or tablet does, of known make or not."""
    return bool(brand) or system in MOBILE_SYSTEMS
