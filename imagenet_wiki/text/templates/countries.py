"""Rules for the templates that show a country's flag and name. We keep only the name."""

from functools import cache

from imagenet_wiki.text.templates.rulebook import Call

# These Olympic and football codes are not ISO's. Each is given with ISO's code of two letters.
_SPORTS_CODES = (
    "ALG:DZ ANG:AO BAH:BS BAN:BD BAR:BB BER:BM BHU:BT BOT:BW BRU:BN BUL:BG CAM:KH CGO:CG CHA:TD "
    "CHI:CL CRC:CR CRO:HR DEN:DK ESA:SV FIJ:FJ GAM:GM GER:DE GRE:GR GRN:GD GUA:GT GUI:GN HAI:HT "
    "HON:HN INA:ID IRE:IE IRI:IR KOS:XK KSA:SA KUW:KW LAT:LV LBA:LY LES:LS LIB:LB MAD:MG MAS:MY "
    "MAW:MW MGL:MN MON:MC MRI:MU MTN:MR NCA:NI NED:NL NEP:NP NGR:NG NIG:NE OMA:OM PAR:PY PHI:PH "
    "POR:PT PRC:CN PUR:PR ROC:TW ROM:RO RSA:ZA SAM:WS SEY:SC SIN:SG SLO:SI SRI:LK SUD:SD SUI:CH "
    "SWI:CH TAN:TZ TGA:TO TOG:TG TRI:TT UAE:AE URU:UY VAN:VU VIE:VN ZAM:ZM ZIM:ZW DRC:CD "
    "IOM:IM CUR:CW SKN:KN CAY:KY ARU:AW BIZ:BZ VIN:VC SOL:SB"
)
# These places have no ISO code, or Wikipedia words their names otherwise than Unicode's data does.
_OWN_NAMES = {
    **{"ENG": "England", "SCO": "Scotland", "WAL": "Wales", "NIR": "Northern Ireland"},
    **{"URS": "Soviet Union", "SUN": "Soviet Union", "YUG": "Yugoslavia", "FRG": "West Germany"},
    **{"GDR": "East Germany", "DDR": "East Germany", "TCH": "Czechoslovakia", "ZAI": "Zaire"},
    **{"CSK": "Czechoslovakia", "SCG": "Serbia and Montenegro", "TPE": "Chinese Taipei"},
    **{"ANT": "Netherlands Antilles", "CZ": "Czech Republic", "TR": "Turkey", "CI": "Ivory Coast"},
    **{"CD": "Democratic Republic of the Congo", "CG": "Republic of the Congo", "MM": "Myanmar"},
    **{"HK": "Hong Kong", "MO": "Macau", "PS": "Palestine"},
}


@cache
def _names_by_code() -> dict[str, str]:
    """Return the countries' English names by their ISO and sports codes of three letters."""
    from babel import Locale
    from babel.core import get_global

    names_by_short_code = {**Locale("en").territories, **_OWN_NAMES}
    # Unicode lists ISO's long codes as aliases. A country that has split has several successors.
    short_codes = {
        code: successors[0]
        for code, successors in get_global("territory_aliases").items()
        if len(successors) == 1
    }
    for pair in _SPORTS_CODES.split():
        sports_code, short_code = pair.split(":")
        short_codes[sports_code] = short_code
    names = {
        code: names_by_short_code[short_code]
        for code, short_code in short_codes.items()
        if short_code in names_by_short_code
    }
    return {
        code: name.replace(" & ", " and ").replace("St. ", "Saint ")
        for code, name in (names | _OWN_NAMES).items()
        if len(code) == 3 and code.isalpha()
    }


def country_name(code: str) -> str:
    """Return the name of the country with this code of three capitals, or "" if there is none."""
    return _names_by_code().get(code, "")


def country_from_name(call: Call) -> str:
    """Render a template that is named by a country's code: `{{AUS}}` is "Australia"."""
    return call.get("name") or country_name(call.name)


def country_from_argument(call: Call) -> str:
    """Render `{{flagcountry|AUS}}`, or a team such as `{{fb|AUS}}`. Any other argument stays."""
    return call.get("name") or country_name(call.get(1)) or call.get(1)
