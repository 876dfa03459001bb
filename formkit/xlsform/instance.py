"""What an imported spec keeps of its XLSForm, so that its sheets can become that form's submissions."""

from xml.etree import ElementTree

from formkit.files import Json
from formkit.xlsform.elements import Element
from formkit.xlsform.workbook import OWN_META, Survey

PRIMARY_INSTANCE = "{*}head/{*}model/{*}instance/*"


def instance_of(survey: Survey, top: Element) -> Json:
    root = ElementTree.fromstring(survey.xform).find(PRIMARY_INSTANCE)
    assert root is not None
    kept: Json = {"root": _tag(root), **{key: root.get(key) for key in ("id", "version") if root.get(key)}}
    if survey.tree.get("public_key"):
        kept["encrypted"] = True
    return {**kept, "instance": _nodes(root, top)}


def _tag(xml: ElementTree.Element) -> str:
    return xml.tag.rpartition("}")[2]


def _nodes(xml: ElementTree.Element, section: Element | None) -> list[Json]:
    elements = {child.name.rpartition(":")[2]: child for child in section.children} if section else {}
    once = {_tag(child): child for child in xml}  # a repeat stands twice, first as its own template
    nodes: dict[str, Json] = {}
    for tag, child in once.items():
        name, node = "meta" if tag == OWN_META else tag, _node(child, elements.get(tag))
        if name in nodes:  # the form's own meta, and pyxform's
            inner = {
                each["name"]: {"name": each["name"]} for each in nodes[name]["children"] + node["children"]
            }
            node = {"children": list(inner.values())}
        nodes[name] = {"name": name, **node}
    return list(nodes.values())


def _node(xml: ElementTree.Element, element: Element | None) -> Json:
    if element and element.type == "repeat":
        table = {"table": element.field_name} if element.fields else {"repeat": True}
        return {**table, "children": _nodes(xml, element)}
    if len(xml):
        return {"children": _nodes(xml, element)}
    if element is None or (element.parent and element.parent.name == "meta"):
        return {}
    node: Json = {"type": element.type}
    if element.fields and element.type not in ("note", "rank"):
        node["field"] = element.field_name
    elif element.is_calculated or element.calculation:
        node["calculation"] = element.calculation
    else:
        return node | ({"value": xml.text} if xml.text and not element.never_applies else {})
    if element.fields and element.type == "dateTime":
        node["time_field"] = element.fields[1]["name"]
    return node | ({"values": element.values} if element.values and "field" in node else {})
