"""Another project can fetch this one by its git URL, and build the library as part of itself."""

import shutil
import unittest

from example import SOURCE, PackageTest


class FetchContentTest(PackageTest):
    def test_the_example_builds(self) -> None:
        # A repository of the files as they are now, committed or not.
        copy = self.folder / "repository"
        shutil.copytree(SOURCE, copy, ignore=shutil.ignore_patterns(".*", "build", "build-*"))
        git = ["git", "-C", str(copy), "-c", "user.name=test", "-c", "user.email=test@localhost"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", "--all")
        self.call(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot")
        self.check_example(f"-DMETAMARCH_GIT_URL={copy.as_uri()}")


if __name__ == "__main__":
    unittest.main()
