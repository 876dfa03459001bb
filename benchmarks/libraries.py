"""Compares four of formkit's libraries with the better-known ones that they stand in for.

uv pip install qrcode jsonschema; python -m benchmarks.libraries
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import jsonschema
import jsonschema_rs
import numpy as np
import qrcode
import zxingcpp

from benchmarks.timing import run
from formkit import api
from formkit.spec.schema import template_schema
from tests.support.made_up import ROSTER

CODE = 'FK1|shg-roster|75b11d16|1|a1b2c3|1234|["Bodh Gaya"]'
START_MODEL = "{}(model_path={!r}).allocate_tensors()"
MODEL = str(Path(__file__).parents[1] / "reader/models/digit/quick.tflite")


def milliseconds(work: Callable[[], object], repeats: int = 9) -> str:
    times = []
    for _ in range(repeats):
        before = time.process_time()
        work()
        times.append(time.process_time() - before)
    return f"{1000 * statistics.median(times):.2f} ms"


def with_qrcode() -> object:
    symbol = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_M)
    symbol.add_data(CODE)
    return symbol.get_matrix()


def with_zxing() -> object:
    symbol = zxingcpp.create_barcode(CODE, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    return np.array(zxingcpp.write_barcode_to_image(symbol))


def installed(package: str) -> str:
    """Its size with all that it needs."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["uv", "pip", "install", "--quiet", "--python", sys.executable, "--target", folder, package]
        subprocess.run(command, check=True)
        files = [path for path in Path(folder).rglob("*") if path.is_file()]
        return f"{sum(path.stat().st_size for path in files) / 1e6:,.0f} MB"


def start(imports: str, interpreter: str) -> str:
    program = f"{imports}; {START_MODEL.format(interpreter, MODEL)}"
    return f"{min(run(sys.executable, '-c', program).cpu for _ in range(2)):.2f} s"


def main() -> None:
    template, schema = json.loads(api.check(ROSTER).template.to_json()), template_schema()
    slow, fast = jsonschema.Draft202012Validator(schema), jsonschema_rs.Draft202012Validator(schema)
    print("A page's QR code: qrcode", milliseconds(with_qrcode), "| zxing-cpp", milliseconds(with_zxing))
    print(
        "Checking a roster's template: jsonschema", milliseconds(lambda: slow.validate(template)),
        "| jsonschema-rs", milliseconds(lambda: fast.validate(template)),
    )  # fmt: skip
    print(
        "Loading the digit model: TensorFlow", start("import tensorflow as tf", "tf.lite.Interpreter"),
        "| LiteRT", start("from ai_edge_litert.interpreter import Interpreter", "Interpreter"),
    )  # fmt: skip
    for package in ("opencv-python", "opencv-python-headless", "tensorflow", "ai-edge-litert"):
        print(f"Installed: {package}", installed(package))


if __name__ == "__main__":
    main()
