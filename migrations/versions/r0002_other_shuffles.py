"""Each recording names its kind of shuffle, and a packet shuffle may be held as its sizes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # Without the keyword, the rebuilt table could give a recording's id out again.
    with op.batch_alter_table("recordings", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.add_column(sa.Column("shuffle", sa.Text, nullable=False, server_default="riffle"))
        batch.add_column(sa.Column("packets", sa.Text))
        batch.drop_constraint("one_kind", type_="check")
        batch.create_check_constraint(
            "one_kind",
            "(pattern IS NOT NULL) + (cut IS NOT NULL) + (end_order IS NOT NULL) "
            "+ (packets IS NOT NULL) = 1",
        )
