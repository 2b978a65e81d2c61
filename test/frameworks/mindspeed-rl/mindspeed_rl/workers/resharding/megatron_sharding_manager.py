class MegatronShardingManager:
    def __init__(self, model, engine, fault):
        self.model, self.engine, self.fault = model, engine, fault

    def enter_infer_mode(self):
        if self.fault != "lost-sync":
            self.engine.model.load_state_dict(self.model.state_dict())
