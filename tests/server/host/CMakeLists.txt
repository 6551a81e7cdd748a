# These run `karat serve` as its users do.
karat_script_test(ServerAccess access_test.py)
karat_script_test(ServerFarm farm_test.py)
karat_script_test(ServerHttp http_test.py)
karat_script_test(ServerOperation operation_test.py)
karat_script_test(PlaygroundInChromium playground_test.py)
