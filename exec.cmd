@rem npm start runs node through exec, so that SIGTERM reaches it and not a shell. Windows has no exec but this.
@%*
