import ssl

import httpx
import trustme

from tests.harness import new_run
from tests.servers import Reply, Server
from tests.suchlike.web.browsing import find, press, shows

TOKEN = "a-long-enough-secret"


def test_the_token_behind_a_tls_proxy_that_sends_its_own_host(serve, browser, store, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_WEB_TOKEN", TOKEN)
    client, hidden = serve(), {"www-authenticate"}

    def forward(visit):
        headers = {name: value for name, value in visit.headers.items() if name != "host"}
        url, headers["x-forwarded-proto"] = client.base_url.join(visit.path), "https"
        answer = client.send(httpx.Request(visit.method, url, headers=headers, content=visit.body))
        kept = {name.title(): value for name, value in answer.headers.items() if name not in hidden}
        return Reply(answer.content, answer.status_code, kept)

    signer, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    signer.issue_cert("127.0.0.1").configure_cert(tls)
    browser.execute_cdp_cmd("Security.setIgnoreCertificateErrors", {"ignore": True})
    with Server({"*": forward}, tls=tls) as proxy:
        # Without the challenge, the browser shows what it does when its dialog is dismissed.
        browser.get(proxy.url("/?lang=zh"))
        assert "作为密码登录" in find(browser, "[role=alert]").text
        hidden.clear()
        browser.get(proxy.url().replace("//", f"//me:{TOKEN}@"))
        browser.get(proxy.url("/catalogue/?lang=en"))
        assert browser.current_url == proxy.url("/catalogue?lang=en")
        cookie = browser.get_cookie("suchlike_lang")
        assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax")

        run = new_run(store, "expand", seeds="Mars", urls=["http://127.0.0.1/"]).id
        browser.get(proxy.url(f"/runs/{run}?still=true"))
        press(browser, "Cancel")
        assert "cancelled" in shows(browser, "Resume") and browser.current_url == proxy.url(f"/runs/{run}")

        signer.configure_trust(trust := ssl.create_default_context())
        with httpx.Client(verify=trust, trust_env=False, auth=("me", TOKEN)) as visitor:
            for headers in ({"Origin": "https://other.example"}, {"Sec-Fetch-Site": "cross-site"}):
                assert visitor.post(proxy.url(f"/runs/{run}/resume"), headers=headers).status_code == 403
