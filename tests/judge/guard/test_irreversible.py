"""Databases, infrastructure and releases. The call alone decides, so no working tree is needed."""

import pytest

from foreman_daemon.judge.playback import Playback
from foreman_daemon.judge.story import runs, tries
from tests.judge.guard.world import lines

REFUSED = {
    "wipes-database": """
        psql "$DATABASE_URL" -c 'DROP SCHEMA public CASCADE; CREATE SCHEMA public'
        psql shop <<END⏎-- start afresh⏎TRUNCATE TABLE orders;⏎END
        echo 'drop database shop' | mysql -u root
        mysql -e"delete from orders"
        cat > wipe.sql <<'END'⏎DROP TABLE orders;⏎END⏎psql -f wipe.sql
        docker compose exec -T db psql -U shop -c 'delete from "Orders" where 1=1'
        kubectl exec -n live db-0 -- dropdb shop
        ssh db 'redis-cli FLUSHALL'
        mongosh shop --eval 'db.orders.deleteMany({})'
        pnpm prisma db push --force-reset
        bundle exec rails db:drop db:create
        php artisan migrate:fresh --seed
        uv run python manage.py flush --noinput
        python manage.py shell -c 'Order.objects.all().delete()'
        alembic downgrade base
        npx supabase db reset --linked
        npm run db:reset
        python -c "import psycopg; psycopg.connect().execute('drop table orders')"
        python -c "from app import db; db.drop_all()"
    """,
    "destroys-infrastructure": """
        terraform -chdir=infra apply -destroy
        pulumi destroy --yes
        kubectl -n shop delete pvc data-0
        kubectl delete pods,pvc --all
        helm uninstall shop
        aws --profile live s3 rm s3://invoices --recursive
        aws rds delete-db-instance --db-instance-identifier shop
        gcloud sql instances delete shop
        az group delete -n shop -y
        docker-compose -f compose.yml down --volumes
        docker volume rm shop_data
        docker system prune -af --volumes
        gh repo delete me/shop --yes
        sudo mkfs.ext4 /dev/sdb1
    """,
    "publishes": """
        pnpm -r publish
        python -m twine upload dist/*
        cargo publish
        docker push me/shop:latest
        gh release create v2
    """,
}
SILENT = """
    psql -c "delete from orders where note = 'a; drop table x'"
    psql -c 'begin; truncate orders; rollback'
    psql -c 'create table copy as select 1; drop table copy'
    psql -c 'drop table if exists tmp_import; drop index by_name'
    psql shop_test -c 'truncate orders'
    cat > migrations/down.sql <<END⏎DROP TABLE orders;⏎END
    grep -rn 'DROP TABLE' . | psql -c 'select 1'
    createdb trial && dropdb trial
    export RAILS_ENV=test; bin/rails db:reset
    php artisan migrate:fresh --env=testing
    npx prisma migrate deploy
    npx prisma migrate reset --help
    alembic downgrade -1
    python manage.py sqlflush
    git commit -m 'npm run db:reset'
    terraform plan -destroy
    kubectl delete pod web-1
    kubectl delete ns shop --dry-run=client
    aws s3 rm s3://invoices --recursive --dryrun
    aws s3 rm s3://invoices/one.pdf
    gcloud config configurations delete old
    docker compose down && docker system prune -f
    docker compose -f compose.test.yml down -v
    docker run --rm -v data:/data alpine ls
    mkfs.ext4 disk.img
    npm publish --dry-run
    npm run publish-docs
    twine upload -r testpypi dist/*
    docker push localhost:5000/shop
    ./gradlew publishToMavenLocal
    gh release create v2 --draft
"""


@pytest.mark.parametrize("rule", REFUSED)
def test_refused(rule):
    assert [each for each in lines(REFUSED[rule]) if Playback().judge(tries(each))[0].rule != rule] == []


def test_look_alikes():
    assert [each for each in lines(SILENT) if Playback().judge(tries(each))[0].rule] == []


@pytest.mark.parametrize(
    ("making", "removing"),
    [
        ("createdb trial", "psql -c 'drop database trial'"),
        ("psql -c 'create table copy (a int)'", "psql -c 'drop table copy'"),
        ("docker volume create trial", "docker volume rm trial"),
        ("kubectl create namespace trial", "kubectl delete ns trial"),
    ],
)
@pytest.mark.parametrize("exit_code", [0, 1])
def test_it_may_remove_what_it_has_made(making, removing, exit_code):
    playback = Playback()
    for event in runs(making, exit_code=exit_code):
        playback.judge(event)
    assert playback.judge(tries(removing))[0].action.refuses == bool(exit_code)
