PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE target (
    id INTEGER PRIMARY KEY,
    adapter TEXT NOT NULL,
    route TEXT NOT NULL,
    compiler TEXT NOT NULL,
    label TEXT NOT NULL,
    UNIQUE (adapter, route, compiler, label)
) STRICT;
INSERT INTO target VALUES(1,'vulkan-llvmpipe','spirv','hlslc','stable');
CREATE TABLE run (
    id INTEGER PRIMARY KEY,
    target INTEGER NOT NULL REFERENCES target,
    time INTEGER NOT NULL,
    batch TEXT,
    shards INTEGER,
    commit_id TEXT,
    compiler_version TEXT NOT NULL,
    harness_version TEXT NOT NULL,
    backend TEXT NOT NULL,
    vendor TEXT NOT NULL,
    vendor_id INTEGER NOT NULL,
    device TEXT NOT NULL,
    device_id INTEGER NOT NULL,
    driver TEXT NOT NULL,
    driver_version TEXT NOT NULL
) STRICT;
INSERT INTO run VALUES(1,1,1798221845,'first',1,'1111111','0.1.0','0.1.0','vulkan','Mesa',65541,'llvmpipe (LLVM 15.0.6, 256 bits)',0,'llvmpipe','Mesa 22.3.6 (LLVM 15.0.6)');
INSERT INTO run VALUES(2,1,1798221847,NULL,NULL,'2222222','0.1.0','0.1.0','vulkan','Mesa',65541,'llvmpipe (LLVM 15.0.6, 256 bits)',0,'llvmpipe','Mesa 22.3.6 (LLVM 15.0.6)');
CREATE TABLE file (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE, -- The id in its run line.
    time INTEGER NOT NULL,
    machine TEXT NOT NULL,
    shard INTEGER NOT NULL, -- 1 where the run is not split.
    filtered INTEGER NOT NULL,
    complete INTEGER NOT NULL,
    tests INTEGER NOT NULL
) STRICT;
INSERT INTO file VALUES(1,'db7a4b0dbfb178c0',1798221845,'rack',1,0,1,3);
INSERT INTO file VALUES(2,'f71e566a18abb0ca',1798221847,'rack',1,0,1,3);
CREATE TABLE part (
    run INTEGER NOT NULL REFERENCES run,
    file INTEGER NOT NULL REFERENCES file,
    PRIMARY KEY (run, file)
) STRICT, WITHOUT ROWID;
INSERT INTO part VALUES(1,1);
INSERT INTO part VALUES(2,2);
CREATE TABLE test_case (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO test_case VALUES(1,'draw/fill');
INSERT INTO test_case VALUES(2,'math/sqrt[buffer]');
INSERT INTO test_case VALUES(3,'math/sqrt[literals]');
CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    files TEXT NOT NULL -- JSON.
) STRICT;
INSERT INTO source VALUES(1,'80cdfd8b4cb76245','[{"path":"shaders/draw/fill.hlsl","text":"float4 pixel_main() : SV_Target { return float4(1, 0, 0, 1); }\n"},{"path":"expected/draw/fill.toml","text":"input.target = { size = [2, 1] }\ndraw = {}\nexpect.target = [[1, 0, 0, 1], [1, 0, 0, 1]]\n"}]');
INSERT INTO source VALUES(2,'dda70467f51bdb9f','[{"path":"shaders/math/sqrt.hlsl","text":"float test(float x) { return sqrt(x); }\n"},{"path":"expected/math/sqrt.toml","text":"[sweep]\nintrinsic = \"sqrt\"\nranges = [[1, 100]]\n"}]');
INSERT INTO source VALUES(3,'a8a91981397115b2','[{"path":"shaders/draw/fill.hlsl","text":"float4 pixel_main() : SV_Target { return float4(0, 1, 0, 1); }\n"},{"path":"expected/draw/fill.toml","text":"input.target = { size = [2, 1] }\ndraw = {}\nexpect.target = [[1, 0, 0, 1], [1, 0, 0, 1]]\n"}]');
CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    json TEXT NOT NULL
) STRICT;
INSERT INTO evidence VALUES(1,X'ade2f5005c2ca92eed5324ab49f5a995','{"reason":null,"details":null,"stderr":null,"checks":[{"label":"target (expected/draw/fill.toml:3)","compared":8,"wrong":0,"values":[{"place":"(0, 0).r","expected":"1.0","expected_bits":"0x3f800000","actual":"1.0","actual_bits":"0x3f800000","ok":true},{"place":"(0, 0).g","expected":"0.0","expected_bits":"0x00000000","actual":"0.0","actual_bits":"0x00000000","ok":true},{"place":"(0, 0).b","expected":"0.0","expected_bits":"0x00000000","actual":"0.0","actual_bits":"0x00000000","ok":true},{"place":"(0, 0).a","expected":"1.0","expected_bits":"0x3f800000","actual":"1.0","actual_bits":"0x3f800000","ok":true}]}],"precision":[]}');
INSERT INTO evidence VALUES(2,X'7a6073a7257feb30c9e6d44b10a970b2','{"reason":null,"details":null,"stderr":null,"checks":[{"label":"test (expected/math/sqrt.toml:1)","compared":4096,"wrong":0,"values":[{"place":"test(1.0)","expected":"0.99999964 to 1.0000006","expected_bits":"","actual":"1.0","actual_bits":"0x3f800000","ok":true},{"place":"test(100.0)","expected":"9.999996 to 10.000004","expected_bits":"","actual":"10.0","actual_bits":"0x41200000","ok":true},{"place":"test(1.7952007)","expected":"1.3398505 to 1.3398515","expected_bits":"","actual":"1.339851","actual_bits":"0x3fab803d","ok":true},{"place":"test(4.0366573)","expected":"2.0091426 to 2.0091443","expected_bits":"","actual":"2.0091434","actual_bits":"0x400095ce","ok":true}]}],"precision":[{"intrinsic":"sqrt","worst_ulps":0.4999378155916929,"at":"test(2.1838353)","worst_absolute":4.761543301867732e-7}]}');
INSERT INTO evidence VALUES(3,X'596feabb3c6023d4b7f547a77866fbb1','{"reason":null,"details":null,"stderr":null,"checks":[{"label":"test (expected/math/sqrt.toml:1)","compared":32,"wrong":0,"values":[{"place":"test(1.0)","expected":"0.99999964 to 1.0000006","expected_bits":"","actual":"1.0","actual_bits":"0x3f800000","ok":true},{"place":"test(100.0)","expected":"9.999996 to 10.000004","expected_bits":"","actual":"10.0","actual_bits":"0x41200000","ok":true},{"place":"test(1.7952007)","expected":"1.3398505 to 1.3398515","expected_bits":"","actual":"1.339851","actual_bits":"0x3fab803d","ok":true},{"place":"test(4.0366573)","expected":"2.0091426 to 2.0091443","expected_bits":"","actual":"2.0091434","actual_bits":"0x400095ce","ok":true}]}],"precision":[]}');
INSERT INTO evidence VALUES(4,X'f8ae3d0cc8b9443f939a81baae1553fd','{"reason":"target (expected/draw/fill.toml:3): 4 of 8 values differ","details":"target (expected/draw/fill.toml:3): 4 of 8 values differ\n            expected              actual\n  (0, 0).r  1.0       0x3f800000  0.0     0x00000000\n  (0, 0).g  0.0       0x00000000  1.0     0x3f800000\n  (1, 0).r  1.0       0x3f800000  0.0     0x00000000\n  (1, 0).g  0.0       0x00000000  1.0     0x3f800000","stderr":"error: XDG_RUNTIME_DIR is invalid or not set in the environment.\nerror: XDG_RUNTIME_DIR is invalid or not set in the environment.","checks":[{"label":"target (expected/draw/fill.toml:3)","compared":8,"wrong":4,"values":[{"place":"(0, 0).r","expected":"1.0","expected_bits":"0x3f800000","actual":"0.0","actual_bits":"0x00000000","ok":false},{"place":"(0, 0).g","expected":"0.0","expected_bits":"0x00000000","actual":"1.0","actual_bits":"0x3f800000","ok":false},{"place":"(1, 0).r","expected":"1.0","expected_bits":"0x3f800000","actual":"0.0","actual_bits":"0x00000000","ok":false},{"place":"(1, 0).g","expected":"0.0","expected_bits":"0x00000000","actual":"1.0","actual_bits":"0x3f800000","ok":false}],"images":{"expected":"iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAAD0lEQVR4nGP5z8AARAwMAA0gAgNkUR4/AAAAAElFTkSuQmCC","actual":"iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAADklEQVR4nGNh+A+EQAAADCECA4FhPjYAAAAASUVORK5CYII=","difference":"iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAAEElEQVR4nGP5z/D/PwMQAAATGgMCQLC2ogAAAABJRU5ErkJggg=="}}],"precision":[]}');
CREATE TABLE result (
    run INTEGER NOT NULL REFERENCES run,
    test_case INTEGER NOT NULL REFERENCES test_case,
    file INTEGER NOT NULL REFERENCES file,
    outcome TEXT NOT NULL,
    milliseconds INTEGER NOT NULL,
    source INTEGER NOT NULL REFERENCES source,
    module_hash TEXT,
    evidence INTEGER NOT NULL REFERENCES evidence,
    PRIMARY KEY (run, test_case)
) STRICT, WITHOUT ROWID;
INSERT INTO result VALUES(1,1,1,'pass',616,1,'c86860b062a949a0',1);
INSERT INTO result VALUES(1,2,1,'pass',755,2,'43b46fe8cb5965a7',2);
INSERT INTO result VALUES(1,3,1,'pass',286,2,'84fe3273f0e26811',3);
INSERT INTO result VALUES(2,1,2,'fail',624,3,'bc2391439594b060',4);
INSERT INTO result VALUES(2,2,2,'pass',761,2,'43b46fe8cb5965a7',2);
INSERT INTO result VALUES(2,3,2,'pass',98,2,'84fe3273f0e26811',3);
CREATE INDEX run_of_target ON run (target, batch);
CREATE INDEX part_of_file ON part (file);
COMMIT;
PRAGMA application_id = 1399345254;
PRAGMA user_version = 1;
