"""How the dashboard's files and the views of packs are served. tests/browser tests what is in them."""

from harness import write_file
from live import LiveCase

HOUSE = """
    access:
      tokens: {phone: {token: token-of-the-phone, scope: read}}
      origins: ["http://panel.example"]
    packs: {game: ./board, plain: ./plain}
"""
TYPES = {"app.js": "text/javascript; charset=utf-8", "app.css": "text/css; charset=utf-8",
         "chunks/three.js": "text/javascript; charset=utf-8", "icon.svg": "image/svg+xml", "photo.PNG": "image/png"}


class Pages(LiveCase):
    def setUp(self):
        super().setUp()
        self.pages = self.folder / "pages"
        for name in ("index.html", *TYPES):
            write_file(self.pages / name, f"the page {name}")
        for name in ("view.js", "view.css", "parts/tile é.js"):
            self.write(f"the view's {name}", f"board/view/{name}")
        for pack in ("board", "plain"):
            self.write("variables: {score: {initial: 0}}", f"{pack}/pack.yaml")
        self.server = self.start(HOUSE, environment={"LAMPLIGHTER_PAGES": str(self.pages)})

    def test_files_come_with_their_types(self):
        served = {"/": "text/html; charset=utf-8", **{f"/ui/{name}": kind for name, kind in TYPES.items()}}
        for path, kind in served.items():
            reply = self.server.get(f"{path}?v=1")
            self.assertEqual((reply.status, reply.headers["Content-Type"], reply.headers["X-Content-Type-Options"]),
                             (200, kind, "nosniff"))
            self.assertEqual(reply.text, f"the page {path[4:] or 'index.html'}")

    def test_the_policy_allows_only_the_servers_own_files_and_the_listed_frames(self):
        for path in ("/", "/ui/icon.svg", "/ui/packs/game/view.js"):
            policy, = self.server.get(path).headers.get_all("Content-Security-Policy")
            self.assertEqual(dict(part.split(" ", 1) for part in policy.split("; ")), {
                "default-src": "'none'", "base-uri": "'none'", "form-action": "'none'", "img-src": "'self' data: blob:",
                "frame-ancestors": "'self' http://panel.example",
                **{f"{kind}-src": "'self'" for kind in ("script", "style", "font", "media", "connect", "manifest")}})

    def test_an_unchanged_file_is_not_sent_again(self):
        first = self.server.get("/ui/app.js")
        self.assertEqual(first.headers["Cache-Control"], "no-cache")
        tag = first.headers["ETag"]
        with self.server.connect() as wire:
            wire.send(f"GET /ui/app.js HTTP/1.1\r\nHost: localhost\r\nIf-None-Match: {tag}\r\n\r\n"
                      "HEAD /ui/app.js HTTP/1.1\r\nHost: localhost\r\n\r\n")
            wire.get("/ui/app.css")
            self.assertEqual([wire.reply(has_body=False).status for _ in range(2)], [304, 200])
            self.assertEqual(wire.reply().text, "the page app.css")
        write_file(self.pages / "app.js", "the page APP.JS")
        self.assertEqual(self.server.get("/ui/app.js", {"If-None-Match": tag}).text, "the page APP.JS")

    def test_pages_need_no_token_and_may_be_linked_to_but_only_under_our_name(self):
        stranger = {"X-Forwarded-For": "192.0.2.1", "Sec-Fetch-Site": "cross-site", "Referer": "http://other.example/"}
        for path in ("/", "/ui/packs/game/view.js"):
            self.assertEqual(self.server.get(path, stranger).status, 200)
            self.assert_error(self.server.get(path, {"Host": "foreign.example"}), 403, "hosts")
            self.assert_error(self.server.request("POST", path, b""), 405)

    def test_a_view_is_served_where_the_live_feed_says(self):
        packs = self.watch(self.server, "packs", token="token-of-the-phone").topics["packs"]
        self.assertEqual([self.server.get(f"/{packs['game'][key]}").text for key in ("view", "style")],
                         ["the view's view.js", "the view's view.css"])
        self.assertEqual((packs["plain"]["view"], packs["plain"]["style"]), (None, None))
        self.assertEqual(self.server.get("/ui/packs/game/parts/tile%20%C3%A9.js").text, "the view's parts/tile é.js")

    def test_a_view_follows_its_instance_through_a_reload(self):
        self.write(HOUSE.replace("game:", "match:"))
        self.server.wait_for_log("reloaded")
        self.assertEqual([self.server.get(f"/ui/packs/{name}/view.js").status for name in ("game", "match")],
                         [404, 200])

    def test_nothing_outside_the_pages_and_views_is_served(self):
        outside = self.folder / "outside.js"
        view = self.house / "board/view"
        for file in (outside, self.house / "board/notes.js", self.house / "board/view-old/view.js", view / ".hidden.js",
                     view / "notes.md", view / "folder.js/inner.txt", self.pages / ".git/config.js"):
            write_file(file, "not for the public")
        for folder in (view, self.pages):
            (folder / "link.js").symlink_to(outside)
            (folder / "door").symlink_to(self.folder)
        in_view = ["../notes.js", "%2e%2e/notes.js", "..%2fnotes.js", "../pack.yaml", "../view-old/view.js", "link.js",
                   "door/outside.js", str(outside), ".hidden.js", "notes.md", "folder.js", "notes.md%00.js", "",
                   "parts"]
        in_pages = ["../outside.js", "%2e%2e%2foutside.js", str(outside), "link.js", "door/outside.js",
                    ".git/config.js", "gone.js", "packs/game", "packs/board/view.js", "packs/plain/view.js"]
        for path in [f"/ui/packs/game/{name}" for name in in_view] + [f"/ui/{name}" for name in in_pages]:
            with self.subTest(path):
                self.assert_error(self.server.get(path), 404)

    def test_without_pages_the_front_door_points_to_the_api(self):
        (self.pages / "index.html").unlink()
        self.assert_error(self.server.get("/"), 404, "/api/v1/")
