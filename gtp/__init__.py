"""The Go Text Protocol, version 2, with the extensions that clients use. It knows no Go.

`server.Server` answers for anything that implements `engine.Engine`, through the command sets
in `commands`. `client.Client` drives an engine in another process.
"""
