import pytest


@pytest.fixture
def load(project, write):
    return lambda files, **settings: project.import_texts(write(files, f"t{len(project.results())}"), settings=settings)
