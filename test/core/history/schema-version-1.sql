CREATE SCHEMA keelson;
CREATE TABLE keelson.edges (
    from_id text NOT NULL,
    to_id text NOT NULL,
    type text NOT NULL,
    attributes jsonb,
    added_at timestamp with time zone NOT NULL,
    removed_at timestamp with time zone
);
CREATE TABLE keelson.events (
    sequence bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    type text NOT NULL,
    id text NOT NULL,
    cluster text,
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    uid text,
    CONSTRAINT events_type_check CHECK ((type = ANY (ARRAY['add'::text, 'update'::text, 'delete'::text])))
);
ALTER TABLE keelson.events ALTER COLUMN sequence ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME keelson.events_sequence_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE keelson.resources (
    id text NOT NULL,
    cluster text,
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    uid text,
    digest text NOT NULL,
    object jsonb NOT NULL
);
CREATE TABLE keelson.schema_migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE keelson.snapshots (
    id integer NOT NULL,
    at timestamp with time zone NOT NULL,
    trigger text NOT NULL,
    resource_count integer NOT NULL,
    edge_count integer NOT NULL,
    duration_ms integer NOT NULL
);
ALTER TABLE keelson.snapshots ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME keelson.snapshots_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE keelson.span (
    only_row boolean DEFAULT true NOT NULL,
    since timestamp with time zone NOT NULL,
    last_write timestamp with time zone NOT NULL,
    CONSTRAINT span_only_row_check CHECK (only_row)
);
INSERT INTO keelson.edges VALUES ('shop/Deployment/web', 'shop/ConfigMap/settings', 'USES_CONFIGMAP', NULL, '2026-12-25 20:19:25.15+00', NULL);
INSERT INTO keelson.edges VALUES ('shop/Deployment/web', 'shop/ServiceAccount/default', 'USES_SERVICEACCOUNT', NULL, '2026-12-25 20:19:25.15+00', NULL);
INSERT INTO keelson.edges VALUES ('shop/Service/web', 'shop/Deployment/web', 'SELECTS', NULL, '2026-12-25 20:19:25.15+00', NULL);
INSERT INTO keelson.events OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-25 20:19:25.181+00', 'update', 'shop/ConfigMap/settings', NULL, 'shop', 'ConfigMap', 'settings', NULL);
INSERT INTO keelson.resources VALUES ('shop/Deployment/web', NULL, 'shop', 'Deployment', 'web', NULL, 'S5bVWiOsfUKXll5vWn72U0awOUy6ZIsiunMdJCbCK-E', '{"kind": "Deployment", "spec": {"replicas": 0, "selector": {"matchLabels": {"app": "web"}}, "template": {"spec": {"containers": [{"name": "main", "image": "nginx", "envFrom": [{"configMapRef": {"name": "settings"}}]}]}, "metadata": {"labels": {"app": "web"}}}}, "metadata": {"name": "web", "namespace": "shop"}, "apiVersion": "apps/v1"}');
INSERT INTO keelson.resources VALUES ('shop/Service/web', NULL, 'shop', 'Service', 'web', NULL, 'Vx7etP_xXGc-kepTz7Ea6N9Uyvbu9k9HJNjn9Xg-vRk', '{"kind": "Service", "spec": {"ports": [{"port": 80}], "selector": {"app": "web"}}, "metadata": {"name": "web", "namespace": "shop"}, "apiVersion": "v1"}');
INSERT INTO keelson.resources VALUES ('shop/ConfigMap/settings', NULL, 'shop', 'ConfigMap', 'settings', NULL, 'SgiP44hIJQgErMfxV7IDH9lbszKiLgumOeBvE5ZDlIw', '{"data": {"mode": "fast"}, "kind": "ConfigMap", "metadata": {"name": "settings", "namespace": "shop"}, "apiVersion": "v1"}');
INSERT INTO keelson.schema_migrations VALUES (1, '2026-12-25 20:19:25.104505+00');
INSERT INTO keelson.snapshots OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-25 20:19:25.15+00', 'startup', 3, 3, 2);
INSERT INTO keelson.span VALUES (true, '2026-12-25 20:19:25.15+00', '2026-12-25 20:19:25.181+00');
SELECT pg_catalog.setval('keelson.events_sequence_seq', 1, true);
SELECT pg_catalog.setval('keelson.snapshots_id_seq', 1, true);
ALTER TABLE ONLY keelson.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (sequence);
ALTER TABLE ONLY keelson.resources
    ADD CONSTRAINT resources_pkey PRIMARY KEY (id);
ALTER TABLE ONLY keelson.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY keelson.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (id);
ALTER TABLE ONLY keelson.span
    ADD CONSTRAINT span_pkey PRIMARY KEY (only_row);
CREATE INDEX edges_from_id_idx ON keelson.edges USING btree (from_id);
CREATE INDEX edges_to_id_idx ON keelson.edges USING btree (to_id);
CREATE INDEX events_at_idx ON keelson.events USING btree (at);
