import io
import logging

from suchlike.engine.logs import LineFormatter, about_run


def test_lines_carry_their_run_and_page_text_cannot_forge_one():
    logger, handler = logging.Logger("test"), logging.StreamHandler(written := io.StringIO())
    handler.setFormatter(LineFormatter())
    logger.addHandler(handler)
    forged = "湖人\n2030-01-01 ERROR run=x\r\u2028\x1b[2J"
    with about_run("aa"):
        logger.info("%s", forged)
        logger.error("other", exc_info=ValueError(forged), extra={"run": "bb"})
    logger.info("idle")
    lines = written.getvalue().splitlines()
    assert [line.split()[2] for line in lines if line[0] != " "] == ["run=aa", "run=bb", "run=-"]
    assert all(map(str.isprintable, lines))
    assert "湖人\\n2030" in lines[0]
