import uuid


def line(number, day="2022-03-14", phone="139******42", model="HuaWei", system="HarmonyOS"):
    return f"{uuid.uuid5(uuid.NAMESPACE_OID, str(number))},{day},{phone},{model},{system}\n"


MARKET = [
    line(1, "2021-01-01", "139******01", "iPhone", "iOS"),
    line(2, "2021-12-31", "130******02", "Meizu", "Android"),
    line(3, "2022-01-01", "133******03", "iPhone", "iOS"),
    line(4, "2022-06-02", "139******04", "iPhone", "iOS"),
    line(5, "2022-06-13", "150******05", "iPhone", "iOS"),
    line(6, "2022-12-31", "188******06", "HuaWei", "HarmonyOS"),
]
