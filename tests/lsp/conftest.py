"""One server for all these tests, each of which has a folder of its own."""

import asyncio

import pytest_asyncio
import pytest_lsp
from editing import COMMAND, Editor
from lsprotocol import types as lsp


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(server_command=COMMAND),
    scope="session",
    loop_scope="session",
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    lsp_client.published = asyncio.Queue()
    handlers = lsp_client.protocol.fm.features
    handlers[lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda x: lsp_client.published.put_nowait(x)
    handlers[lsp.CLIENT_REGISTER_CAPABILITY] = lambda _: None
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


@pytest_asyncio.fixture(loop_scope="session")
async def editor(client, tmp_path):
    made = Editor(client, tmp_path)
    yield made
    for name in list(made.texts):
        made.close(name)
