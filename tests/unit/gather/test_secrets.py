"""Credentials that no variable holds, as programs print them."""

import pytest

from tfdoctor.gather.secrets import scrub, scrub_urls


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("twine upload --password {} dist", "correcthorse"),
        ("login --hub-token '{}'", "correcthorse"),
        ("wandb --api-key {}", "zzzzyyyy"),
        ("host=db password={} port=1", "pw12"),
        ("password: {}", "s3cr3t"),
        ("machine index.example login me password {}", "netrcpassw0rd"),
        ("  token: {}", "yamltok3nvalue"),
        ("Cookie: {}", "session=abc; csrf=def"),
    ],
)
def test_only_the_secret_goes(line, secret):
    assert scrub(line.format(secret)) == line.format("****")


@pytest.mark.parametrize(
    "line",
    [
        "SyntaxError: unexpected token: indentation",
        "the password was refused (401)",
        "usage: login --token <token> --password --verbose",
        "train --max-tokens 1000000 --tokenizer bert-base",
        "cookie: not found",
    ],
)
def test_words_about_secrets_stay(line):
    assert scrub(line) == line


def test_a_package_address_keeps_its_host_and_file_and_no_token():
    path = "/s3cretFolder77/simple/a-1.whl?auth=s3cret&b=s3cret"
    assert scrub_urls(f"a @ https://s3cret@index.example{path}#subdirectory=x") == (
        "a @ https://****@index.example/****/simple/a-1.whl?****#subdirectory=x"
    )
    assert "s3cret" not in scrub_urls(f"Max retries exceeded with url: {path} (Caused by")
    assert scrub_urls("file:///LongFolderName1/a") == "file:///LongFolderName1/a"
