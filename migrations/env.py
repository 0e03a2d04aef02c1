"""Alembic's entry point. `foreman_daemon.store.schema` opens the connection and the transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True, transactional_ddl=True)
context.run_migrations()
