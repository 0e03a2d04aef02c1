"""The routes for looking into the daemon."""

from fastapi import APIRouter

router = APIRouter()
