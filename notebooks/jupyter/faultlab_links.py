"""A Jupyter server extension that lets the links of faultlab's pages work inside JupyterLab.

Jupyter serves a file only to a request that has its XSRF token or comes from one of its own pages.
JupyterLab shows HTML in a sandbox, whose requests have neither, so each link gives 403. This extension
adds the token that the request already holds to the relative links of the page, as JupyterLab does for
its own links. The login and the XSRF check stay as they are, and no file is changed.
"""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import AuthenticatedFileHandler
from jupyter_server.files.handlers import FilesHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.handlers import ContentsHandler
from jupyter_server.utils import url_path_join
from tornado.web import RequestHandler

MARK = '<meta name="generator" content="faultlab">'
RELATIVE_LINK = re.compile(r'href="\.\.?/[^"#?]*')

# Jupyter gives a linked page a sandbox with scripts and without cookies, so its own links would lead to the
# login form. This is the sandbox of JupyterLab's viewer, with cookies and without scripts, and it loads nothing.
VIEWER_POLICY = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


def for_sandbox(page: str, token: str, file: Path) -> str:
    """Adds the token to the links. A sandbox cannot load the style sheet that shows the link to the index."""
    page = page.replace('<link rel="stylesheet" href="../index.css">', "")
    if (file.parent.parent / "index.css").exists():
        page = page.replace('href="../index.html" hidden', 'href="../index.html"')
    return RELATIVE_LINK.sub(lambda link: f"{link[0]}?_xsrf={quote(token, safe='')}", page)


def is_page(content: Any) -> bool:
    return isinstance(content, str) and MARK in content


def is_shown(handler: RequestHandler) -> bool:
    """Whether the browser will show the answer. A download gets the file as it is."""
    return handler.request.headers.get("Sec-Fetch-Dest") in ("iframe", "document")


class OpenedPage(ContentsHandler):
    """A page that JupyterLab opens."""

    def _finish_model(self, model: dict[str, Any], location: bool = True) -> None:
        token = self.request.headers.get("X-XSRFToken")
        if token and is_page(model.get("content")):
            model["content"] = for_sandbox(model["content"], token, Path(self.serverapp.root_dir, model["path"]))
            model["writable"] = False  # so that the token is not saved
        super()._finish_model(model, location)


class LinkedPage(FilesHandler):
    """A page that a link leads to."""

    def write(self, chunk: Any) -> None:
        token = self.get_query_argument("_xsrf", "")
        if token and is_shown(self) and is_page(chunk):
            chunk = for_sandbox(chunk, token, Path(self.root, self.path_args[0]))
            if self.request.headers["Sec-Fetch-Dest"] == "iframe":
                self.set_header("Content-Security-Policy", VIEWER_POLICY)
        super().write(chunk)


class LinkedTable(AuthenticatedFileHandler):
    """A CSV file that a link leads to. It is shown as text, because the sandbox forbids downloads."""

    def get_content_type(self) -> str:
        return "text/plain; charset=UTF-8" if is_shown(self) else super().get_content_type()


def _load_jupyter_server_extension(server: ServerApp) -> None:
    root = {"path": server.root_dir}
    server.web_app.add_handlers(
        ".*$",
        [
            (url_path_join(server.base_url, r"api/contents(?P<path>/.+\.html)"), OpenedPage),
            (url_path_join(server.base_url, r"files/(.+\.html)"), LinkedPage, root),
            (url_path_join(server.base_url, r"files/(.+\.csv)"), LinkedTable, root),
        ],
    )
