import pytest

from imagenet_wiki.text import plain_text
from imagenet_wiki.text.convert import units

CONVERSIONS = {
    # Default precision, default output and plurals
    "30|cm": "30 centimetres (12 in)",
    "1|mi": "1 mile (1.6 km)",
    "0.5|mi": "0.5 miles (0.80 km)",
    "12000|ft": "12,000 feet (3,700 m)",
    "120|m": "120 metres (390 ft)",
    "125|m": "125 metres (410 ft)",
    "55|kg": "55 kilograms (121 lb)",
    "2|m": "2 metres (6 ft 7 in)",
    "0.2|m": "0.2 metres (7.9 in)",
    "0|km": "0 kilometres (0 mi)",
    "4|t": "4 tonnes (3.9 long tons; 4.4 short tons)",
    "12|kn": "12 knots (22 km/h; 14 mph)",
    "40|ha": "40 hectares (99 acres)",
    "2|L|USqt": "2 litres (2.1 US qt)",
    "1|um": "1 micrometre (3.9×10⁻⁵ in)",
    "3|e6acre|km2": "3 million acres (12,000 km²)",
    "5|kg/ha": "5 kilograms per hectare (4.5 lb/acre)",
    "80|/km2|abbr=on": "80/km² (210/sq mi)",
    "30|mpgus|L/100 km|abbr=on": "30 mpg‑US (7.8 L/100 km)",
    "15.2|hand": "15.2 hands (62 inches; 157 cm)",
    "157|cm|hand": "157 centimetres (15.2 hands)",
    # Temperatures
    "37|C": "37 °C (99 °F)",
    "-40|F": "−40 °F (−40 °C)",
    "-10|-|-5|C": "−10 – −5 °C (14–23 °F)",
    "5|C-change": "5 °C (9.0 °F)",
    "20|±|5|C": "20 ± 5 °C (68 ± 9 °F)",
    "20|C|abbr=off": "20 degrees Celsius (68 degrees Fahrenheit)",
    # Ranges, fractions and units of two parts
    "2|to|6|kg": "2 to 6 kilograms (4.4 to 13.2 lb)",
    "2|to|6|kg|round=each": "2 to 6 kilograms (4.4 to 13 lb)",
    "4–9|mm|abbr=on": "4–9 mm (0.16–0.35 in)",
    "4|&ndash;|9|mm|abbr=on": "4–9 mm (0.16–0.35 in)",
    "5|and(-)|8|in|cm": "5 and 8 inches (13–20 cm)",
    "2|x|4|in": "2 by 4 inches (51 mm × 102 mm)",
    "1/2|in": "1/2 inch (13 mm)",
    "2+1/4|in|cm": "2 1/4 inches (5.7 cm)",
    "30|cm|in|frac=4": "30 centimetres (11 3/4 in)",
    "6|ft|1|in|cm": "6 feet 1 inch (185 cm)",
    "2|lb|3|oz|abbr=on": "2 lb 3 oz (0.99 kg)",
    "1.5|-|2|m|abbr=on": "1.5–2 m (4 ft 11 in – 6 ft 7 in)",
    "3.2|kg|lboz": "3.2 kilograms (7 lb 1 oz)",
    # Rounding
    "7|kg|2": "7 kilograms (15.43 lb)",
    "700|m|ft|-2": "700 metres (2,300 ft)",
    "4.52|kg|sigfig=2": "4.52 kilograms (10 lb)",
    "70|kg|round=5": "70 kilograms (155 lb)",
    "0.25|in|mm|1": "0.25 inches (6.4 mm)",
    # Wording
    "3|to|4|m|adj=on": "3-to-4-metre (9.8 to 13.1 ft)",
    "8|ft|m|adj=mid|-tall": "8-foot-tall (2.4 m)",
    "8|ft|m|adj=on|abbr=on": "8 ft (2.4 m)",
    "4|ft|2|in|m|adj=on": "4-foot-2-inch (1.27 m)",
    "9|km|abbr=in": "9 km (5.6 miles)",
    "9|km|abbr=values": "9 (5.6)",
    "9|L|USgal|sp=us": "9 liters (2.4 U.S. gal)",
    "9|km|order=flip": "5.6 miles (9 km)",
    "10|kn|mph km/h|order=out": "12 miles per hour (19 km/h)",
    "9|km|disp=or": "9 kilometres or 5.6 miles",
    "9|km|disp=sqbr": "9 kilometres [5.6 mi]",
    "9|km|mi|disp=x| (about |)": "9 kilometres (about 5.6 mi)",
    "9|km|disp=out": "5.6 mi",
    "9|km|disp=number": "5.6",
    "25|mi|spell=In": "Twenty-five miles (40 km)",
    "5000|m|comma=off": "5000 metres (16000 ft)",
    "1+1/2|mi|spell=in": "one and a half miles (2.4 km)",
    "3/4|mi|spell=in": "three-quarters mile (1.2 km)",
    "3.14159|km|mi|adj=ri2|1": "3.14 kilometres (2.0 mi)",
    "3|km|mi|sing=yes": "3-kilometre (1.9 mi)",
    "3|km|abbr=~": "3 kilometres [km] (1.9 mi)",
    "20|km|4=1": "20 kilometres (12.4 mi)",
    "2|liters|U.S.qt": "2 liters (2.1 U.S. qt)",
    # Units that have no row
    "3|dag": "3 decagrams (1.1 oz)",
    "9|TJ|GWh": "9 terajoules (2.5 GWh)",
    "2|km/s|mph": "2 kilometres per second (4,500 mph)",
    "40|N/mm2": "40 newtons per square millimetre (5,800 psi)",
    "600|kg/m3": "600 kilograms per cubic metre (1,000 lb/cu yd)",
    "200|£/acre": "£200 per acre (£490/ha)",
    "3|$/kg|$=€": "€3 per kilogram (€1.4/lb)",
    "8|e6ha": "8 million hectares (20 million acres)",
    "2|e9cuft": "2 billion cubic feet (57×10⁶ m³)",
    "90|Moilbbl|abbr=on": "90 Mbbl (14×10⁶ m³)",
    "3|Mach|km/h": "Mach 3 (3,675 km/h)",
    # What cannot be converted
    "3|Mach|altitude_ft=60000": "Mach 3",
    "5|ton": "5 ton",
    "3{{cn}}5|kg": "3 5 kg",
    "12|cubit|m": "12 cubit",
    "3|to|5|cubit|m|1": "3 to 5 cubit",
    "3|-|5|cubit": "3–5 cubit",
    "12|kg|cubit": "12 kilograms",
    "12|kg|m": "12 kilograms",
    "0|mpgus": "0 miles per US gallon",
    "many|kg|lb": "many kg",
}


@pytest.mark.parametrize(("arguments", "shown"), CONVERSIONS.items())
def test_conversion(arguments, shown):
    assert plain_text(f"{{{{convert|{arguments}}}}}") == shown


def test_cvt_abbreviates_unless_told_not_to():
    assert plain_text("{{Cvt| 3 | kg }}") == "3 kg (6.6 lb)"
    assert plain_text("{{cvt|3|kg|abbr=off}}") == "3 kilograms (6.6 pounds)"


def test_every_unit_converts_to_its_default_and_back():
    for unit in set(units._listed_units().values()):
        for other in units.find_output_units(unit.default_output):
            assert other.kind == unit.kind
            assert other.convert(unit.convert(7, other), unit) == pytest.approx(7)
