"""Talks to package indexes as pip would, on a Python that may have no pip.

Usage: index_client.py REPORT, with the request as JSON in ASCEND_CI_INDEX_REQUEST (its URLs may hold passwords).
Reports the files on each page in `pages`; with `saveAs`, the one page is a file to download instead.
"""

from __future__ import annotations

import base64
import contextlib
import json
import netrc
import os
import re
import shutil
import ssl
import sys
import threading
import time
from email.utils import parsedate_to_datetime
from html.parser import HTMLParser
from typing import Any
from urllib import error, parse, request

LARGEST_PAGE = 64 * 1024 * 1024


class Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.targets: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        target = dict(attrs).get("href")
        if tag == "a" and target and "data-yanked" not in dict(attrs):
            self.targets.append(target)


def credentials(url: parse.SplitResult) -> str | None:
    if url.username:
        return f"{parse.unquote(url.username)}:{parse.unquote(url.password or '')}"
    with contextlib.suppress(OSError, netrc.NetrcParseError):
        entry = netrc.netrc(os.environ.get("NETRC")).authenticators(url.hostname or "")
        if entry:
            return f"{entry[0]}:{entry[2]}"
    return None


def open_url(address: str, settings: dict[str, Any]) -> Any:
    url = parse.urlsplit(address + "index.html" if address.startswith("file:") and address.endswith("/") else address)
    host = url.netloc.rpartition("@")[2]
    handlers: list[request.BaseHandler] = []
    if url.scheme == "https":
        context = ssl.create_default_context()
        cert = settings.get("cert")
        if cert:
            context.load_verify_locations(**{"capath" if os.path.isdir(cert) else "cafile": cert})
        if settings.get("clientCert"):
            context.load_cert_chain(settings["clientCert"])
        if {host, url.hostname} & set(settings["trustedHosts"]):
            context.check_hostname = False
            context.verify_mode = ssl.CERT_NONE
        handlers.append(request.HTTPSHandler(context=context))
    if settings.get("proxy"):
        handlers.append(request.ProxyHandler({"http": settings["proxy"], "https": settings["proxy"]}))
    query = request.Request(
        url._replace(netloc=host).geturl(), headers={"Accept": "text/html, */*;q=0.1", "User-Agent": "ascend-ci"}
    )
    secret = credentials(url)
    if secret:
        query.add_unredirected_header("Authorization", "Basic " + base64.b64encode(secret.encode()).decode())
    return request.build_opener(*handlers).open(query, timeout=settings["seconds"])


def retry_after(refusal: error.HTTPError) -> int | None:
    written = refusal.headers.get("Retry-After", "").strip()
    if written.isdigit():
        return int(written)
    with contextlib.suppress(TypeError, ValueError):
        return max(0, round(parsedate_to_datetime(written).timestamp() - time.time()))
    return None


def read_page(address: str, response: Any, page: dict[str, Any]) -> None:
    text = response.read(LARGEST_PAGE).decode("utf-8", "replace")
    links = Links()
    links.feed(text)
    page["files"] = [parse.urljoin(address, target) for target in links.targets]
    # A project without files still has a heading, and some servers answer in JSON whatever they are asked for.
    is_index = re.search(r"\.(whl|tar\.gz|zip)\b|links for|^\s*\{\s*\"(files|meta|name)", text, re.IGNORECASE)
    page["isForeign"] = not is_index and bool(re.search(r"<form|<input|<script|(^|>)\s*[^<\s]", text, re.IGNORECASE))


def fetch(address: str, settings: dict[str, Any], page: dict[str, Any], deadline: float) -> None:
    try:
        with open_url(address, settings) as response:
            if settings.get("saveAs"):
                with open(settings["saveAs"], "wb") as file:
                    shutil.copyfileobj(response, file)
            elif settings.get("withFiles"):
                read_page(address, response, page)
        for key in ("problem", "status", "retryAfter"):
            page.pop(key, None)
    except error.HTTPError as refusal:
        page.update(problem=f"HTTP {refusal.code}", status=refusal.code)
        wait = retry_after(refusal)
        if wait is not None:
            page["retryAfter"] = wait
            if settings.get("waits") and time.monotonic() + wait + 1 < deadline:
                time.sleep(max(wait, 1))
                fetch(address, settings, page, deadline)
    except Exception as problem:
        page["problem"] = str(getattr(problem, "reason", problem))


def main(report_file: str) -> None:
    settings = json.loads(os.environ["ASCEND_CI_INDEX_REQUEST"])
    pages = [{"problem": f"no answer in {settings['seconds']} s"} for _ in settings["pages"]]
    deadline = time.monotonic() + settings["seconds"]
    # Daemon threads, because a socket's timeout does not bound the name look-up.
    threads = [
        threading.Thread(target=fetch, args=(address, settings, page, deadline), daemon=True)
        for address, page in zip(settings["pages"], pages)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    with open(report_file, "w", encoding="utf-8") as report:
        json.dump([dict(page) for page in pages], report)


if __name__ == "__main__":
    main(sys.argv[1])
