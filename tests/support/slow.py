"""The plain server, but each archive takes long enough for a progress line to be drawn."""

import time

import server


class Handler(server.Handler):
    def answer(self, *arguments):
        if self.path.endswith(".xz"):
            time.sleep(0.6)
        super().answer(*arguments)


server.main(Handler)
