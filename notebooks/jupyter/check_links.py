"""Checks faultlab_links.py on a server of its own: links work, and Jupyter's checks still hold."""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, OpenerDirector, Request, build_opener

REPORT = '<meta name="generator" content="faultlab"><a href="../index.html" hidden></a><a href="./a.csv"></a>'


def get(browser: OpenerDirector, url: str, headers: dict[str, str] | None = None) -> tuple[int, str]:
    try:
        with browser.open(Request(url, headers={"Sec-Fetch-Dest": "iframe"} | (headers or {}))) as answer:
            return answer.status, answer.read().decode()
    except HTTPError as refusal:
        return refusal.code, ""


def check(url: str, token: str, root: Path) -> None:
    cookies = CookieJar()
    browser = build_opener(HTTPCookieProcessor(cookies))
    get(browser, url + "login")
    get(browser, f"{url}api/me?token={token}")
    xsrf = next(cookie.value or "" for cookie in cookies if cookie.name == "_xsrf")
    report = url + "files/study/report.html"

    def opened() -> str:
        model = json.loads(get(browser, url + "api/contents/study/report.html", {"X-XSRFToken": xsrf})[1])
        assert not model["writable"], "the token could be saved"
        return str(model["content"])

    assert " hidden" in opened(), "the link to a missing index is shown"
    (root / "index.css").touch()
    assert " hidden" not in opened(), "the link to the index is hidden"
    index, table = (urljoin(report, link) for link in re.findall(r'href="([^"]*)', opened()))
    assert get(browser, table) == (200, "secret")
    onward = urljoin(index, re.findall(r'href="([^"]*)', get(browser, index)[1])[0])
    assert get(browser, onward)[0] == 200, "a second link in a row fails"
    assert get(browser, onward, {"Sec-Fetch-Dest": "empty"})[1] == REPORT, "a download is changed"
    with browser.open(Request(onward, headers={"Sec-Fetch-Dest": "iframe"})) as answer:
        sandbox = answer.headers["Content-Security-Policy"].split(";")[0]
    assert sandbox == "sandbox allow-same-origin", "a linked page loses its cookies, or may run scripts"

    for link in (index, table):
        assert get(browser, link.split("?")[0])[0] == 403, "a file is served without the XSRF token"
        assert get(build_opener(), link)[1] != get(browser, link)[1], "a file is served without a login"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root, token = Path(folder), secrets.token_hex()
        (root / "study").mkdir()
        (root / "study/report.html").write_text(REPORT)
        (root / "study/a.csv").write_text("secret")
        (root / "index.html").write_text('<meta name="generator" content="faultlab"><a href="./study/report.html"></a>')
        flags = ["--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}", "--log-level=ERROR"]
        environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(root / "runtime")}
        with subprocess.Popen(["jupyter", "server", *flags], cwd=root, env=environment) as server:
            try:
                while not list(root.glob("runtime/jpserver-*-open.html")):
                    if server.poll() is not None:
                        sys.exit("the Jupyter server did not start")
                    time.sleep(0.2)
                check(json.loads(next(root.glob("runtime/jpserver-*.json")).read_text())["url"], token, root)
            finally:
                server.terminate()
    print("The links of pages work in Jupyter.")


if __name__ == "__main__":
    main()
