"""Mutation testing: how many faults planted in the Python reference do the golden vectors catch?"""
