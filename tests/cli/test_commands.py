"""The command line, from spec to score."""

import json

import pytest

from tests.support.office import REGISTER, read_csv, run_formkit


def test_the_demo_reads_its_own_scans_and_can_run_again(tmp_path):
    for _ in range(2):
        done = run_formkit("demo", cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        assert "6 pages: 6 read." in done.stdout
    assert len(read_csv(tmp_path / "formkit-demo/results/shg-roster.csv")) == 6


def test_the_demo_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / "thesis.doc").touch()
    assert run_formkit("demo", tmp_path).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.doc"]


def test_build_simulate_read_and_score(tmp_path):
    def formkit(line):
        return run_formkit(*line.split(), cwd=tmp_path)

    for name in ("register", "other"):
        (tmp_path / "spec.json").write_text(json.dumps({**REGISTER, "id": name}))
        assert formkit("build spec.json --out form --set block==1+1 --copies 2").returncode == 0
    assert formkit("simulate form/register.pdf --out scans --count 2 --dpi 150").returncode == 0
    read = formkit("read scans --form form/other.pdf form/register.template.json --out out")
    assert (read.returncode, read.stdout.splitlines()[0]) == (0, "2 pages: 2 read.")
    assert [row["block"] for row in read_csv(tmp_path / "out/register.csv")] == ["'=1+1"] * 2
    assert (
        (tmp_path / "out/values.csv")
        .read_text()
        .startswith("file,page,sheet,field,value,status,confidence\n")
    )
    assert (tmp_path / "out/pages.csv").read_text().startswith("file,page,status,form,sheet,reason\n")

    (tmp_path / "truth.csv").write_text(
        "file,field,value\nsheet-00001.jpg,block,=1+1\nsheet-00002.jpg,block,Patna\nsheet-00002.jpg,worker,?\nlost.jpg,block,x\n"
    )
    score = formkit("score out --truth truth.csv --mistakes").stdout
    assert "3 pages, 1 lost" in score
    assert ["all", "fields", "2", "50.00%", "0.00%", "1"] in [line.split() for line in score.splitlines()]
    assert 'should be "Patna"' in score

    (tmp_path / "scans/torn.jpg").write_bytes(b"\xff\xd8 torn")
    again = formkit("read scans --form form --out out")
    assert (again.returncode, "torn.jpg, page 1" in again.stdout) == (3, True)
    (tmp_path / "truth.csv").write_text("file,field,value\ntorn.jpg,block,x\n")
    assert "1 page, 1 lost" in formkit("score out --truth truth.csv").stdout


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (["--form", "nowhere.pdf"], "There is no form"),
        (["--model", "."], "is not a model"),
        (["--review-below", "7"], "--review-below"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(office, paper, wrong, cause):
    office.scan(paper.pixels, "page")
    done = run_formkit("read", office.scans, "--form", office.form.pdf, "--out", office.out, *wrong)
    assert (done.returncode, cause in done.stderr, office.out.exists()) == (2, True, False), done.stderr


def test_the_threshold_trades_review_for_errors_and_is_remembered(office, paper):
    office.scan(paper.pixels, "page")
    strict = office.read(review_below=1).doubts
    assert strict == office.read().doubts > office.read(review_below=0).doubts
